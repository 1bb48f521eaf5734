#include "agent/rotation_schedule.h"

#include <algorithm>

namespace jfrview {
namespace {

// The period starts short and doubles, so that a JVM that falls sick young has something to show.
constexpr absl::Duration kFirstPeriod = absl::Seconds(2);
constexpr absl::Duration kUsualPeriod = absl::Minutes(1);
// A rotation dumps all threads twice. With thousands of them, it comes less often.
constexpr int kPeriodOverCost = 1000;
constexpr absl::Duration kLongestPeriod = absl::Minutes(10);

}  // namespace

RotationSchedule::RotationSchedule(const AgentOptions& options, bool can_flush, absl::Duration now)
    : adapts_(!can_flush && options.may_rotate && options.record && !options.rotation_period),
      period_(adapts_ ? kFirstPeriod : absl::InfiniteDuration()),
      last_(now) {
  if (!can_flush && options.rotation_period) period_ = *options.rotation_period;
}

void RotationSchedule::Rotated(absl::Duration started, absl::Duration ended, bool on_request) {
  last_ = ended;
  if (on_request) last_requested_ = ended;
  if (adapts_)
    period_ = std::min(
        2 * period_, std::clamp(kPeriodOverCost * (ended - started), kUsualPeriod, kLongestPeriod));
}

}  // namespace jfrview
