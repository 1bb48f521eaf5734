// Threads that wait for safepoints at the same time see each other's in the JVM's counter. This
// gives each moment of a pause to only one of them.
#pragma once

#include <algorithm>

#include <absl/time/time.h>

namespace jfrview {

// `total` is the counter's reading. Not thread-safe.
class PauseShares {
 public:
  constexpr PauseShares() noexcept = default;

  void Begin(absl::Duration total) {
    if (under_way_++ == 0) given_to_ = total;
  }

  // For work that began at the reading `before`.
  absl::Duration End(absl::Duration before, absl::Duration total) {
    --under_way_;
    const absl::Duration share =
        std::max(total - std::max(before, given_to_), absl::ZeroDuration());
    given_to_ += share;
    return share;
  }

 private:
  int under_way_ = 0;
  // The reading at the first Begin, plus all shares since.
  absl::Duration given_to_;
};

}  // namespace jfrview
