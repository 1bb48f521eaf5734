#include "tool/pages/chart_axes.h"

#include <algorithm>
#include <cmath>

#include "base/saturating.h"
#include "query/values/value_format.h"
#include "views/request/request_window.h"

namespace jfrview {
namespace {

// As many as have room on a phone.
constexpr double kMostTimeIntervals = 5.5;
constexpr int kMostIntervals = 4;

absl::Duration RoundTime(absl::Duration least) {
  for (const int seconds :
       {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10'800, 21'600, 43'200}) {
    if (absl::Seconds(seconds) >= least) return absl::Seconds(seconds);
  }
  return absl::Ceil(least, absl::Hours(24));
}

// 1, 2 or 5 times a power of ten.
double RoundNumber(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const int digit : {1, 2, 5}) {
    if (digit * power >= least) return digit * power;
  }
  return 10 * power;
}

// Round in the unit in which it is shown.
double RoundAmount(double least, ValueType type, bool has_fractions) {
  if (type.unit == Unit::kFraction) return RoundNumber(std::max(least, 1e-4));
  if (has_fractions) return RoundNumber(std::max(least, 0.01));
  least = std::max(least, 1.0);
  if (type.kind == Kind::kDuration && least > 1e10)
    return absl::ToDoubleNanoseconds(RoundTime(absl::Nanoseconds(least)));
  if (type.unit == Unit::kBytes) return std::exp2(std::ceil(std::log2(least)));
  return RoundNumber(least);
}

// "50.00%" becomes "50%".
std::string WithoutIdleZeros(std::string text) {
  const size_t point = text.find('.');
  if (point == std::string::npos) return text;
  const size_t end = std::min(text.find_first_not_of("0123456789", point + 1), text.size());
  const size_t last = text.find_last_not_of('0', end - 1);
  const size_t first_idle = last == point ? point : last + 1;
  return text.erase(first_idle, end - first_idle);
}

}  // namespace

TimeAxis::TimeAxis(const Window& window, const absl::TimeZone& zone)
    : zone_(zone),
      step_(absl::Nanoseconds(StepOf(window))),
      start_(absl::UnixEpoch() + absl::Floor(absl::Nanoseconds(window.start), step_)),
      steps_(std::max<int64_t>(absl::Ceil(absl::FromUnixNanos(window.end) - start_, step_) / step_,
                               1)) {
  for (int64_t step = 0; step < steps_; ++step) {
    const auto overlap = [&](int64_t from, int64_t to) {
      return std::max(std::min(absl::FromUnixNanos(to), StartOf(step + 1)) -
                          std::max(absl::FromUnixNanos(from), StartOf(step)),
                      absl::ZeroDuration());
    };
    absl::Duration covered = overlap(window.start, window.end);
    for (const auto& [from, to] : window.gaps) covered -= overlap(from, to);
    seconds_.push_back(std::max(absl::ToDoubleSeconds(covered), 0.0));
  }
}

int64_t TimeAxis::StepAt(absl::Time time) const {
  // What ends with the window is in its last step.
  return time == StartOf(steps_) ? steps_ - 1 : absl::Floor(time - start_, step_) / step_;
}

double TimeAxis::PlaceOf(absl::Time time) const {
  return 100 * std::clamp(absl::FDivDuration(time - start_, steps_ * step_), 0.0, 1.0);
}

std::vector<Tick> TimeAxis::Ticks() const {
  const absl::Duration interval = RoundTime(steps_ * step_ / kMostTimeIntervals);
  std::string_view format = interval < absl::Minutes(1) ? "%H:%M:%S" : "%H:%M";
  if (has_days()) format = interval < absl::Hours(24) ? "%a %H:%M" : "%b %d";
  // Round on the local clock.
  const absl::Time origin = absl::UnixEpoch() - absl::Seconds(zone_.At(start_).offset);
  std::vector<Tick> ticks;
  for (absl::Time time = origin + absl::Ceil(start_ - origin, interval); time < StartOf(steps_);
       time += interval)
    ticks.push_back({PlaceOf(time), absl::FormatTime(format, time, zone_)});
  return ticks;
}

std::string TimeAxis::FormatTime(absl::Time time) const {
  return absl::FormatTime(has_days() ? "%b %d %H:%M" : "%H:%M:%S", time, zone_);
}

std::string TimeAxis::FormatStep(int64_t step) const {
  return FormatTime(StartOf(step)) + " – " + FormatTime(StartOf(step + 1));
}

AmountAxis::AmountAxis(double most, ValueType type, bool has_fractions) : type_(type) {
  most = std::clamp(most, 0.0, 1e18);
  interval_ = RoundAmount(most / kMostIntervals, type, has_fractions);
  intervals_ = std::max(static_cast<int>(std::ceil(most / interval_)), 1);
}

double AmountAxis::PlaceOf(double amount) const {
  return 100 - 100 * std::clamp(amount / (interval_ * intervals_), 0.0, 1.0);
}

std::vector<Tick> AmountAxis::Ticks() const {
  std::vector<Tick> ticks = {{PlaceOf(0), "0"}};
  for (int i = 1; i <= intervals_; ++i) {
    const double amount = i * interval_;
    const Value value = type_.unit == Unit::kFraction || interval_ < 1
                            ? Value::Real(amount)
                            : Value::Integer(SaturatingCast(amount));
    ticks.push_back(
        {PlaceOf(amount), WithoutIdleZeros(FormatValue(value, type_, absl::UTCTimeZone()))});
  }
  return ticks;
}

}  // namespace jfrview
