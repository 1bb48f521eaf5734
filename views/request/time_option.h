// The value of `from` or `to`.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <absl/time/time.h>

#include "base/status.h"
#include "parser/format/time_range.h"

namespace jfrview {

// Times are nanoseconds since 1970.
class TimeOption {
 public:
  struct Surroundings {
    // What -5m counts back from.
    int64_t now;
    // The stretches that have data, oldest first. There is at least one.
    std::span<const TimeSpan> data;
    absl::TimeZone zone;
    // `now` is the present, so a time of day is rather long ago than far ahead.
    bool is_live = false;
  };

  // "14:02", "14:02:30" or ISO 8601, each with or without an offset; or "-5m".
  static StatusOr<TimeOption> Parse(std::string_view text);
  static TimeOption At(int64_t time) { return {Form::kAbsolute, absl::Nanoseconds(time)}; }

  // Of the times that it can mean, the latest in the data, and failing that the nearest to it.
  int64_t Resolve(const Surroundings& around) const;
  // The latest window from one to the other that has data. Failing that, the start can be after
  // the end.
  static TimeSpan Resolve(const TimeOption& from, const TimeOption& to, const Surroundings& around);

 private:
  enum class Form : uint8_t { kAgo, kClock, kUtcClock, kLocal, kAbsolute };

  TimeOption(Form form, absl::Duration amount) : form_(form), amount_(amount) {}

  // The times that it can mean, in order. For a time of day, those within two days of `near`.
  std::vector<int64_t> Meanings(int64_t near, const Surroundings& around) const;
  std::optional<int64_t> LastUpTo(int64_t time, const Surroundings& around) const;
  std::optional<int64_t> FirstFrom(int64_t time, const Surroundings& around) const;

  Form form_;
  // Back from now; or since midnight; or since 1970 began, in the zone or in UTC.
  absl::Duration amount_;
};

}  // namespace jfrview
