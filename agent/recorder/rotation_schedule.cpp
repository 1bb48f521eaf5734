#include "agent/recorder/rotation_schedule.h"

namespace jfrview {
namespace {

// The period starts short and doubles, so that a JVM that falls sick young has something to show.
constexpr absl::Duration kFirstPeriod = absl::Seconds(2);
constexpr absl::Duration kUsualPeriod = absl::Minutes(1);
constexpr absl::Duration kLongestPeriod = absl::Minutes(10);

}  // namespace

RotationSchedule::RotationSchedule(const AgentOptions& options, bool can_flush, absl::Duration now)
    : adapts_(!can_flush && options.may_rotate && options.record && !options.rotation_period),
      period_(adapts_ ? kFirstPeriod : absl::InfiniteDuration()) {
  if (!can_flush && options.rotation_period) period_ = *options.rotation_period;
  due_ = now + period_;
}

void RotationSchedule::Rotated(absl::Duration now, bool on_request, absl::Duration sustainable) {
  if (on_request) last_requested_ = now;
  if (adapts_)
    period_ = std::min(2 * period_, std::clamp(sustainable, kUsualPeriod, kLongestPeriod));
  due_ = now + period_;
}

}  // namespace jfrview
