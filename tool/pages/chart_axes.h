// Where a time or an amount lies in a chart, and round values to label. Places are in percent.
#pragma once

#include <string>
#include <vector>

#include <absl/time/time.h>

#include "parser/recording/window.h"
#include "query/values/value.h"

namespace jfrview {

struct Tick {
  double place;
  std::string label;
};

// The whole steps of the view `timeline` that a window touches, from left to right.
class TimeAxis {
 public:
  TimeAxis(const Window& window, const absl::TimeZone& zone);

  absl::Duration step() const { return step_; }
  int64_t steps() const { return steps_; }
  absl::Time StartOf(int64_t step) const { return start_ + step * step_; }
  // For which there is data.
  double SecondsIn(int64_t step) const { return seconds_[step]; }
  // Outside 0 to steps() - 1 for a time that is off the axis.
  int64_t StepAt(absl::Time time) const;
  // A time that is off the axis is at its end.
  double PlaceOf(absl::Time time) const;
  std::vector<Tick> Ticks() const;
  // As in "14:02:00".
  std::string FormatTime(absl::Time time) const;
  // As in "14:02:00 – 14:02:30".
  std::string FormatStep(int64_t step) const;

 private:
  bool has_days() const { return steps_ * step_ > absl::Hours(24); }

  absl::TimeZone zone_;
  absl::Duration step_;
  absl::Time start_;
  int64_t steps_;
  std::vector<double> seconds_;
};

// From zero at the bottom to a round amount that is at least `most`. Places count from the top.
class AmountAxis {
 public:
  AmountAxis(double most, ValueType type, bool has_fractions);

  double PlaceOf(double amount) const;
  std::vector<Tick> Ticks() const;

 private:
  ValueType type_;
  double interval_;
  int intervals_;
};

}  // namespace jfrview
