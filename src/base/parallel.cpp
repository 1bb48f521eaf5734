#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <system_error>
#include <thread>
#include <vector>

namespace jfrview {

Status InOrder::Run(int threads, absl::FunctionRef<void()> worker) {
  const size_t wanted = std::min<size_t>(std::max(threads, 1), tasks_);
  {
    std::vector<std::jthread> helpers;
    helpers.reserve(wanted);
    for (size_t i = 1; i < wanted; ++i) {
      try {
        helpers.emplace_back([&] { RunWorker(worker); });
      } catch (const std::system_error&) {
        break;
      }
    }
    RunWorker(worker);
  }
  if (thrown_) std::rethrow_exception(thrown_);
  return status_;
}

void InOrder::RunWorker(absl::FunctionRef<void()> worker) {
  try {
    worker();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    thrown_ = std::current_exception();
    status_.Update(absl::CancelledError());
    turn_changed_.notify_all();
  }
}

std::optional<size_t> InOrder::Next() {
  const std::lock_guard lock(mutex_);
  if (next_ == tasks_ || !status_.ok()) return std::nullopt;
  return next_++;
}

void InOrder::Finish(size_t task, absl::FunctionRef<Status()> last_step) {
  std::unique_lock lock(mutex_);
  turn_changed_.wait(lock, [&] { return turn_ == task || !status_.ok(); });
  if (!status_.ok()) return;
  status_ = last_step();
  ++turn_;
  turn_changed_.notify_all();
}

int UsableProcessors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace jfrview
