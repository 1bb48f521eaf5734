// A condition variable whose deadlines no step of the wall clock moves. The standard one falls back
// on the wall clock when it is built for a glibc before 2.30, as the packages are.
#pragma once

#include <pthread.h>

#include <mutex>

#include <absl/functional/function_ref.h>
#include <absl/time/time.h>

namespace jfrview {

class Condition {
 public:
  Condition();
  Condition(const Condition&) = delete;
  Condition& operator=(const Condition&) = delete;
  ~Condition();

  void NotifyAll();

  // Gives whether `is_met` holds in the end.
  bool Await(std::unique_lock<std::mutex>& lock, absl::FunctionRef<bool()> is_met,
             absl::Duration patience = absl::InfiniteDuration());

 private:
  pthread_cond_t condition_{};
};

}  // namespace jfrview
