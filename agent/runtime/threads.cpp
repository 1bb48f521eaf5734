#include "agent/runtime/threads.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <memory>
#include <utility>

#include "agent/runtime/log.h"
#include "base/mutex.h"

namespace jfrview {

// Two steps give a thread two thirds of the share of one of the application's. Much lower, and a
// JVM that is out of processor time would get no answer.
void LowerOwnPriority() {
  constexpr int kSteps = 2;
  const auto thread = static_cast<id_t>(syscall(SYS_gettid));
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kSteps);
}

Status StartThread(const char* name, std::function<void()> body) {
  ASSIGN_OR_RETURN(Thread thread, Thread::Start(name, [body = std::move(body)] { Guarded(body); }));
  thread.Detach();
  return OkStatus();
}

bool RunWithDeadline(const char* name, absl::Duration patience, std::function<void()> body) {
  struct Progress {
    Mutex mutex;
    Condition changed;
    bool done ABSL_GUARDED_BY(mutex) = false;
  };
  const auto progress = std::make_shared<Progress>();
  const Status started = StartThread(name, [progress, body = std::move(body)] {
    Guarded(body);
    const MutexLock lock(progress->mutex);
    progress->done = true;
    progress->changed.NotifyAll();
  });
  const MutexLock lock(progress->mutex);
  return started.ok() &&
         progress->changed.Await(
             progress->mutex,
             [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(progress->mutex) { return progress->done; },
             patience);
}

void RunWithOwnDescriptors(const char* name, const std::function<void()>& body) {
  // The headers of older systems lack both. The number is the same on all processors.
  constexpr int kCloseRange = 436;
  constexpr int kUnshare = 2;
  const StatusOr<Thread> joined = Thread::Start(name, [&] {
    syscall(kCloseRange, LogDescriptor() + 1, ~0U, kUnshare);
    Guarded(body);
  });
}

void LogCurrentException() noexcept {
  try {
    try {
      throw;
    } catch (const std::exception& exception) {
      Log(fmt::format("internal error: {}", exception.what()));
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): not even a log line can be made.
  }
}

Status Worker::Start(const char* name, WorkerOptions options) {
  return StartThread(name, [this, options = std::move(options)] {
    SetThisThreadAccount({options.account});
    if (options.low_priority) LowerOwnPriority();
    for (;;) {
      Guarded(TakeTask(options));
      if (options.after_task) Guarded(options.after_task);
    }
  });
}

void Worker::Post(std::function<void()> task) {
  const MutexLock lock(mutex_);
  tasks_.push_back(std::move(task));
  posted_.NotifyAll();
}

std::function<void()> Worker::TakeTask(const WorkerOptions& options) {
  const MutexLock lock(mutex_);
  const auto has_task = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return !tasks_.empty(); };
  if (options.when_idle && !std::exchange(is_idle_, true) &&
      !posted_.Await(mutex_, has_task, options.idle_after))
    return options.when_idle;
  posted_.Await(mutex_, has_task);
  is_idle_ = false;
  std::function<void()> task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

}  // namespace jfrview
