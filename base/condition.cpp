#include "base/condition.h"

#include <algorithm>
#include <ctime>

namespace jfrview {

Condition::Condition() {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&condition_, &attributes);
  pthread_condattr_destroy(&attributes);
}

Condition::~Condition() { pthread_cond_destroy(&condition_); }

void Condition::NotifyAll() { pthread_cond_broadcast(&condition_); }

bool Condition::Await(Mutex& mutex, absl::FunctionRef<bool()> is_met, absl::Duration patience) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const timespec deadline =
      absl::ToTimespec(absl::DurationFromTimespec(now) + std::max(patience, absl::ZeroDuration()));
  while (!is_met()) {
    if (patience == absl::InfiniteDuration()) {
      pthread_cond_wait(&condition_, &mutex.mutex_);
    } else if (pthread_cond_timedwait(&condition_, &mutex.mutex_, &deadline) != 0) {
      return is_met();
    }
  }
  return true;
}

}  // namespace jfrview
