#include "query/values/value_format.h"

#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "base/clock_time.h"
#include "base/text.h"
#include "query/values/call_path.h"

namespace jfrview {
namespace {

constexpr std::string_view kMissing = "N/A";

std::string WithThousands(std::string number) {
  const size_t first = number.starts_with('-') ? 1 : 0;
  for (size_t at = std::min(number.find('.'), number.size()); at > first + 3;) {
    at -= 3;
    number.insert(at, 1, ',');
  }
  return number;
}

std::string FormatPlainNumber(const Value& value) {
  if (value.is_integer()) return WithThousands(std::to_string(value.integer()));
  if (value.is_huge()) return WithThousands(std::to_string(value.huge()));
  const double real = value.real();
  if (std::isinf(real)) return real > 0 ? "∞" : "-∞";
  std::string digits = fmt::format("{:.3f}", real);
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return WithThousands(std::move(digits));
}

std::string FormatNumber(const Value& value, Unit unit) {
  switch (unit) {
    case Unit::kBytes:
      return FormatAmount(value.real(), kByteNames);
    case Unit::kBytesPerSecond:
      return FormatAmount(value.real(), {"byte/s", "byte/s", "B/s"});
    case Unit::kBits:
      return FormatAmount(value.real(), {"bit", "bits", "bit"});
    case Unit::kBitsPerSecond:
      return FormatAmount(value.real(), {"bps", "bps", "bps"});
    case Unit::kHertz:
      return value.is_integer() ? fmt::format("{} Hz", value.integer())
                                : fmt::format("{} Hz", value.real());
    case Unit::kFraction:
      return RoundAsJava(value.real() * 100, 2) + "%";
    case Unit::kAddress:
      return fmt::format("0x{:08X}",
                         value.is_huge() ? value.huge() : static_cast<uint64_t>(value.integer()));
    case Unit::kIdentifier:
      return std::to_string(value.integer());
    case Unit::kNone:
    case Unit::kCallPath:
      break;
  }
  return FormatPlainNumber(value);
}

}  // namespace

std::string FormatValue(const Value& value, ValueType type, const absl::TimeZone& zone) {
  if (value.is_null()) return std::string(kMissing);
  switch (type.kind) {
    case Kind::kBoolean:
      return value.is_true() ? "true" : "false";
    case Kind::kNumber:
      return FormatNumber(value, type.unit);
    case Kind::kDuration:
      return FormatDuration(value.integer());
    case Kind::kTimestamp:
      return FormatClockTime(value.integer(), zone);
    case Kind::kStackTrace:
      return FormatValue(value.items().front(), {Kind::kMethod}, zone);
    case Kind::kMixed:
      if (value.is_object()) return Printable(value.text());
      return value.is_integer() || value.is_huge() ? FormatPlainNumber(value)
                                                   : WithThousands(fmt::format("{}", value.real()));
    case Kind::kList:
      if (type == kCallPath) return FormatPath(value);
      return absl::StrJoin(value.items(), ", ", [&](std::string* out, const Value& item) {
        *out += FormatValue(item, {type.item, type.unit}, zone);
      });
    default:
      return Printable(value.text());
  }
}

std::string WithoutNegativeZero(std::string text) {
  const size_t end = text.find_first_not_of("0.", 1);
  if (text.starts_with("-0") && (end == std::string::npos || !absl::ascii_isdigit(text[end])))
    text.erase(0, 1);
  return text;
}

std::string FormatRoughly(double value) {
  if (std::abs(value) >= 100 || value == std::round(value))
    return WithoutNegativeZero(WithThousands(fmt::format("{:.0f}", value)));
  return WithoutNegativeZero(RoundAsJava(value, std::abs(value) < 1 ? 2 : 1));
}

}  // namespace jfrview
