// Values as text, digit for digit as JDK 25's `jfr view` shows them.
#pragma once

#include <cstdint>
#include <string>

#include <absl/time/time.h>

#include "query/values/value.h"

namespace jfrview {

// Safe to print on one line. A stack trace gives its top frame.
std::string FormatValue(const Value& value, ValueType type, const absl::TimeZone& zone);

// As Java's "%.2f", for 2 decimals.
std::string RoundAsJava(double value, size_t decimals);

// For a sentence: "0.04", "1.5", "2", "12,300".
std::string FormatRoughly(double value);

std::string FormatDuration(int64_t nanos);
std::string FormatClockTime(int64_t nanos_since_1970, const absl::TimeZone& zone);
std::string FormatBytes(int64_t bytes);

}  // namespace jfrview
