// A lock that clang checks: mark what it protects with ABSL_GUARDED_BY. Abseil's own Mutex waits
// by the wall clock, and cannot guard the agent's allocator.
#pragma once

#include <pthread.h>

#include <absl/base/thread_annotations.h>

namespace jfrview {

// It needs no constructor to have run and no destructor to run, so it also serves while the
// process starts and exits.
class ABSL_LOCKABLE Mutex {
 public:
  constexpr Mutex() = default;
  Mutex(const Mutex&) = delete;
  Mutex& operator=(const Mutex&) = delete;

 private:
  friend class Condition;
  friend class MutexLock;

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
};

class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : mutex_(mutex) {
    pthread_mutex_lock(&mutex_.mutex_);
  }
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;
  ~MutexLock() ABSL_UNLOCK_FUNCTION() {
    if (is_held_) pthread_mutex_unlock(&mutex_.mutex_);
  }

  void Unlock() ABSL_UNLOCK_FUNCTION() {
    is_held_ = false;
    pthread_mutex_unlock(&mutex_.mutex_);
  }
  void Lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() {
    pthread_mutex_lock(&mutex_.mutex_);
    is_held_ = true;
  }

 private:
  Mutex& mutex_;
  bool is_held_ = true;
};

}  // namespace jfrview
