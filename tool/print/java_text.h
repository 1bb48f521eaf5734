// Numbers and times as Java's toString() spells them.
#pragma once

#include <string>

#include <absl/numeric/int128.h>

namespace jfrview {

std::string JavaNumber(double value);
std::string JavaNumber(float value);

// As java.time.Duration: "PT1M0.25S".
void AppendIsoDuration(absl::int128 nanos, std::string& out);

// As java.time.OffsetDateTime: "2024-01-31T14:02:30.250+01:00". `zone_offset` is in seconds.
void AppendIsoTime(absl::int128 nanos_since_1970, int zone_offset, std::string& out);

// As `jfr print`: "14:02:30.250 (2024-01-31)", or with all nine digits.
void AppendClockAndDate(absl::int128 nanos_since_1970, int zone_offset, bool exact,
                        std::string& out);

}  // namespace jfrview
