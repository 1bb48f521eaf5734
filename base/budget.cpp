#include "base/budget.h"

#include <algorithm>
#include <chrono>

namespace jfrview {

absl::Duration Uptime() {
  return absl::FromChrono(std::chrono::steady_clock::now().time_since_epoch());
}

Budget::Budget(Limits limits) : limits_(std::move(limits)), started_(Uptime()) {}

Status Budget::Check(uint64_t upcoming) const {
  if (limits_.abandoned && limits_.abandoned())
    return absl::CancelledError("the client has disconnected");
  if (limits_.time != absl::InfiniteDuration() && Uptime() - started_ > limits_.time) {
    return absl::DeadlineExceededError(
        fmt::format("the request took more than {}, the limit set by the agent option timeout. "
                    "Narrow it with maxage or maxsize",
                    absl::FormatDuration(limits_.time)));
  }
  const int64_t heap = limits_.heap_in_use ? std::max<int64_t>(limits_.heap_in_use(), 0) : 0;
  const auto used = static_cast<uint64_t>(heap + mapped_);
  if (used > limits_.memory || upcoming > limits_.memory - used) {
    return absl::ResourceExhaustedError(
        fmt::format("the request needs more than {} MB, {}. "
                    "Narrow it with maxage or maxsize",
                    limits_.memory >> 20, limits_.memory_is));
  }
  return OkStatus();
}

}  // namespace jfrview
