// A condition variable whose deadlines no step of the wall clock moves. The standard one falls back
// on the wall clock when it is built for a glibc before 2.30, as the packages are.
#pragma once

#include <pthread.h>

#include <absl/functional/function_ref.h>
#include <absl/time/time.h>

#include "base/mutex.h"

namespace jfrview {

class Condition {
 public:
  Condition();
  Condition(const Condition&) = delete;
  Condition& operator=(const Condition&) = delete;
  ~Condition();

  void NotifyAll();

  // Gives whether `is_met` holds in the end. It calls that with the mutex held.
  bool Await(Mutex& mutex, absl::FunctionRef<bool()> is_met,
             absl::Duration patience = absl::InfiniteDuration())
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

 private:
  pthread_cond_t condition_{};
};

}  // namespace jfrview
