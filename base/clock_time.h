// Times as a clock shows them. They are nanoseconds since 1970.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <absl/time/time.h>

#include "base/status.h"

namespace jfrview {

// Whether a time of day can come twice in the span.
bool NeedsDates(std::pair<int64_t, int64_t> span);

// "14:02:30", as the JDK shows it. In the hour that a zone repeats, its offset follows.
std::string FormatClockTime(int64_t time, const absl::TimeZone& zone, bool with_date = false);

// "14:02:30 - 14:05:00", with dates if it needs them.
std::string FormatClockSpan(std::pair<int64_t, int64_t> span, const absl::TimeZone& zone);

// Fails if TZ names a zone that cannot be loaded. absl::LocalTimeZone() then gives UTC.
Status CheckLocalZone();

}  // namespace jfrview
