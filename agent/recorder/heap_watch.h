// Notices each time that the heap has come a step closer to being full. It is only arithmetic: its
// caller gives it the time, by Uptime().
#pragma once

#include <algorithm>
#include <array>

#include "agent/jvm/allowance.h"

namespace jfrview {

class HeapWatch {
 public:
  // For each look, of which there are about four a second. `share` is that of the heap in use.
  bool HasGrown(double share, absl::Duration now) {
    constexpr double kFirstStep = 0.4;
    constexpr double kStep = 0.15;
    recent_[looks_++ % recent_.size()] = share;
    // Garbage comes and goes.
    const double low = std::ranges::min(recent_);
    if (low < level_ - 2 * kStep) level_ = low;
    if (low < std::max(kFirstStep, level_ + kStep) || now < steps_.free_at()) return false;
    level_ = low;
    steps_.Spend(absl::Seconds(1), now);
    return true;
  }

 private:
  std::array<double, 4> recent_{};
  size_t looks_ = 0;
  double level_ = 0;
  // A second stands for a step: four at once, and then one in two minutes.
  Allowance steps_{1.0 / 120, absl::Seconds(3)};
};

}  // namespace jfrview
