// The value of `from` or `to`.
#pragma once

#include <cstdint>
#include <string_view>

#include <absl/time/time.h>

#include "base/status.h"

namespace jfrview {

class TimeOption {
 public:
  struct Surroundings {
    // What -5m counts back from.
    absl::Time now;
    absl::Time start_of_data;
    absl::Time end_of_data;
    absl::TimeZone zone;
  };

  // "14:02", "14:02:30", ISO 8601 with or without a zone, or "-5m".
  static StatusOr<TimeOption> Parse(std::string_view text);

  // In nanoseconds since 1970. A clock time is the latest such time within the data, and failing
  // that the one nearest to it.
  int64_t Resolve(const Surroundings& around) const;

  // For the end of a window: a clock time is rather on the day of `start` than before it.
  int64_t ResolveAfter(int64_t start, const Surroundings& around) const;

 private:
  enum class Form : uint8_t { kAgo, kClock, kLocal, kAbsolute };

  TimeOption(Form form, absl::Duration amount) : form_(form), amount_(amount) {}

  Form form_;
  // Back from now; or since midnight; or since 1970 began, in the zone or in UTC.
  absl::Duration amount_;
};

}  // namespace jfrview
