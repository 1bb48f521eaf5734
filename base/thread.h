// The one way to start a thread, so that none in a JVM takes the application's signals or has a
// stack of whatever size the process was given.
#pragma once

#include <pthread.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "base/status.h"

namespace jfrview {

// It is joined when it is destroyed, unless it was detached.
class Thread {
 public:
  // It blocks all signals but those of its own faults.
  // `name` has at most 15 characters. `body` lets no exception out. The thread allocates from the
  // memory account of its starter.
  static StatusOr<Thread> Start(const char* name, std::function<void()> body);

  Thread(Thread&& other) noexcept : id_(std::exchange(other.id_, std::nullopt)) {}
  ~Thread();

  void Detach();

 private:
  explicit Thread(pthread_t id) : id_(id) {}

  std::optional<pthread_t> id_;
};

}  // namespace jfrview
