#pragma once

#include <cstdint>
#include <vector>

namespace jfrview {

// A place where the wall clock was set while a JVM was recording.
struct ClockStep {
  // On the corrected clock. A step forward leaves the time from `time - amount` to `time` empty.
  int64_t time = 0;
  // Zero for a step back of an unknown length, after which times go on by the old clock.
  int64_t amount = 0;
  // It happened at most this much after `time`.
  int64_t uncertainty = 0;

  friend bool operator==(const ClockStep&, const ClockStep&) = default;
};

// From ticks to wall time, for a chunk whose header's clock is wrong. Time never runs backwards on
// it. docs/jfr-format.md describes the model. Times are nanoseconds since 1970.
struct CorrectedClock {
  struct Point {
    int64_t ticks = 0;
    int64_t time = 0;

    friend bool operator==(const Point&, const Point&) = default;
  };

  int64_t TimeOf(int64_t ticks) const;
  int64_t TicksAt(int64_t time) const;
  // For durations.
  int64_t NanosOf(int64_t ticks) const;
  int64_t TicksIn(int64_t nanos) const;

  friend bool operator==(const CorrectedClock&, const CorrectedClock&) = default;

  // At least one, in order. Times between two are interpolated. A step forward has two points with
  // the same ticks.
  std::vector<Point> points;
  // For durations, and for times outside the points.
  double ticks_per_nano = 1;
  int64_t end = 0;
  std::vector<ClockStep> steps;
};

}  // namespace jfrview
