// A token bucket for time. Its caller gives it the time, by Uptime().
#pragma once

#include <algorithm>

#include <absl/time/time.h>

namespace jfrview {

class Allowance {
 public:
  // It gains `share` of the time that passes, and saves up to `burst`, with which it starts.
  Allowance(double share, absl::Duration burst) : share_(share), burst_(burst) {}

  void Spend(absl::Duration cost, absl::Duration now) {
    even_at_ = std::max(even_at_, now - burst_ / share_) + cost / share_;
  }
  // Gives up what was saved.
  void Forfeit(absl::Duration now) { even_at_ = std::max(even_at_, now); }
  // When it will be out of debt, or owe no more than `credit`.
  absl::Duration free_at(absl::Duration credit = absl::ZeroDuration()) const {
    return even_at_ - credit / share_;
  }

 private:
  double share_;
  absl::Duration burst_;
  absl::Duration even_at_ = -absl::InfiniteDuration();
};

}  // namespace jfrview
