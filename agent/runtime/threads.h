// The agent's threads. None is ever joined, and what they use is never destroyed: they may still
// run while the process exits.
#pragma once

#include <deque>
#include <functional>

#include <absl/time/time.h>

#include "base/condition.h"
#include "base/memory_account.h"
#include "base/status.h"
#include "base/thread.h"

namespace jfrview {

// A detached one, whose `body` is Guarded.
Status StartThread(const char* name, std::function<void()> body);

// Runs `body` on a thread of its own, and waits for it only so long. True if it has ended.
bool RunWithDeadline(const char* name, absl::Duration patience, std::function<void()> body);

// Runs `body` on a thread that has a table of descriptors to itself, and waits for it. So it works
// in a process that has run out of them, and takes none from the application. `body` must use no
// descriptor but the log's and those that it opens. Before Linux 5.9 it has the process's table.
void RunWithOwnDescriptors(const char* name, const std::function<void()>& body);

// Its thread then gives way to the application's.
void LowerOwnPriority();

void LogCurrentException() noexcept;

// Runs `body`. An exception is logged instead of reaching the JVM, and gives false.
template <typename Body>
bool Guarded(const Body& body) noexcept {
  try {
    body();
    return true;
  } catch (...) {
    LogCurrentException();
    return false;
  }
}

struct WorkerOptions {
  // Its threads give way to the application's.
  bool low_priority = false;
  MemoryAccount account = MemoryAccount::kAgent;
  std::function<void()> after_task;
  // Runs once, when no task has followed another for `idle_after`.
  std::function<void()> when_idle;
  absl::Duration idle_after;
};

// One thread that runs tasks in order.
class Worker {
 public:
  Status Start(const char* name, WorkerOptions options);
  void Post(std::function<void()> task);

 private:
  std::function<void()> TakeTask(const WorkerOptions& options);

  Mutex mutex_;
  Condition posted_;
  std::deque<std::function<void()>> tasks_ ABSL_GUARDED_BY(mutex_);
  bool is_idle_ ABSL_GUARDED_BY(mutex_) = true;
};

}  // namespace jfrview
