#pragma once

#include <cstddef>
#include <exception>
#include <map>
#include <optional>

#include <absl/functional/any_invocable.h>
#include <absl/functional/function_ref.h>

#include "base/condition.h"
#include "base/status.h"

namespace jfrview {

// Shares numbered tasks among threads, and has their last steps run one at a time, in order. A
// thread may get a few tasks ahead of a slower one, which bounds the results that exist at once.
class InOrder {
 public:
  explicit InOrder(size_t tasks) : tasks_(tasks) {}
  // A task is handed out only when the one `lanes` before it has had its last step.
  InOrder(size_t tasks, size_t lanes) : tasks_(tasks), max_unfinished_(lanes) {}

  // Runs `worker` on this thread and up to `threads` - 1 more; fewer if the system refuses them.
  // A worker loops over Next and Finish. Returns the first failure; a worker's exception is
  // thrown on this thread.
  Status Run(int threads, absl::FunctionRef<void()> worker);

  // Empty when all are handed out, or one has failed.
  std::optional<size_t> Next();
  void Finish(size_t task, absl::AnyInvocable<Status()> last_step);

 private:
  void RunWorker(absl::FunctionRef<void()> worker);

  const size_t tasks_;
  Mutex mutex_;
  Condition turn_changed_;
  size_t next_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t turn_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t max_unfinished_ = 0;
  std::map<size_t, absl::AnyInvocable<Status()>> ready_ ABSL_GUARDED_BY(mutex_);
  Status status_ ABSL_GUARDED_BY(mutex_);
  std::exception_ptr thrown_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
