#include "parser/format/corrected_clock.h"

#include <algorithm>
#include <span>

#include "base/saturating.h"

namespace jfrview {
namespace {

using ClockPoint = CorrectedClock::Point;

int64_t Interpolate(std::span<const ClockPoint> points, int64_t ClockPoint::* from,
                    int64_t ClockPoint::* to, double outer_divisor, int64_t value) {
  const auto next = std::ranges::upper_bound(points, value, {}, from);
  const ClockPoint& base = next == points.begin() ? *next : next[-1];
  const auto distance = static_cast<double>(SaturatingSubtract(value, base.*from));
  if (next == points.begin() || next == points.end())
    return SaturatingAdd(base.*to, SaturatingCast(distance / outer_divisor));
  const double share = distance / static_cast<double>(Distance((*next).*from, base.*from));
  const auto rise = static_cast<double>(SaturatingSubtract((*next).*to, base.*to));
  return SaturatingAdd(base.*to, SaturatingCast(share * rise));
}

}  // namespace

int64_t CorrectedClock::TimeOf(int64_t ticks) const {
  return Interpolate(points, &Point::ticks, &Point::time, ticks_per_nano, ticks);
}

int64_t CorrectedClock::TicksAt(int64_t time) const {
  return Interpolate(points, &Point::time, &Point::ticks, 1 / ticks_per_nano, time);
}

int64_t CorrectedClock::TicksIn(int64_t nanos) const {
  return SaturatingCast(static_cast<double>(nanos) * ticks_per_nano);
}

int64_t CorrectedClock::NanosOf(int64_t ticks) const {
  return SaturatingCast(static_cast<double>(ticks) / ticks_per_nano);
}

}  // namespace jfrview
