// Values as text, digit for digit as JDK 25's `jfr view` shows them.
#pragma once

#include <cstdint>
#include <string>

#include <absl/time/time.h>

#include "base/units.h"
#include "query/values/value.h"

namespace jfrview {

// Safe to print on one line. A stack trace gives its top frame.
std::string FormatValue(const Value& value, ValueType type, const absl::TimeZone& zone);

// For a sentence: "0.04", "1.5", "2", "12,300".
std::string FormatRoughly(double value);

// The JDK writes a tiny negative number as "-0" or "-0.00%".
std::string WithoutNegativeZero(std::string text);

}  // namespace jfrview
