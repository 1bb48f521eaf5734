#include "base/parallel.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/thread.h"

namespace jfrview {

Status InOrder::Run(int threads, absl::FunctionRef<void()> worker) {
  const size_t wanted = std::min<size_t>(std::max(threads, 1), tasks_);
  if (max_unfinished_ == 0) max_unfinished_ = 2 * wanted;
  {
    std::vector<Thread> helpers;
    helpers.reserve(wanted);
    for (size_t i = 1; i < wanted; ++i) {
      StatusOr<Thread> helper = Thread::Start("jfrview-helper", [&] { RunWorker(worker); });
      if (!helper.ok()) break;
      helpers.push_back(*std::move(helper));
    }
    RunWorker(worker);
  }
  const MutexLock lock(mutex_);
  if (thrown_) std::rethrow_exception(thrown_);
  return status_;
}

void InOrder::RunWorker(absl::FunctionRef<void()> worker) {
  try {
    worker();
  } catch (...) {
    const MutexLock lock(mutex_);
    thrown_ = std::current_exception();
    status_.Update(absl::CancelledError());
    turn_changed_.NotifyAll();
  }
}

std::optional<size_t> InOrder::Next() {
  const MutexLock lock(mutex_);
  const auto is_over = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return next_ == tasks_ || !status_.ok();
  };
  turn_changed_.Await(mutex_, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return is_over() || next_ - turn_ < max_unfinished_;
  });
  return is_over() ? std::nullopt : std::optional(next_++);
}

// Whoever finds the step whose turn it is runs it, and any that were waiting for it.
void InOrder::Finish(size_t task, absl::AnyInvocable<Status()> last_step) {
  MutexLock lock(mutex_);
  ready_.emplace(task, std::move(last_step));
  while (status_.ok() && ready_.contains(turn_)) {
    auto step = std::move(ready_.extract(turn_).mapped());
    lock.Unlock();
    const Status status = std::exchange(step, nullptr)();
    lock.Lock();
    status_.Update(status);
    ++turn_;
    turn_changed_.NotifyAll();
  }
}

}  // namespace jfrview
