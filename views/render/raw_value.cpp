#include "views/render/raw_value.h"

#include <cmath>

#include <fmt/core.h>

namespace jfrview {

std::string IsoTime(int64_t nanos, const absl::TimeZone& zone) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E9S%Ez", absl::FromUnixNanos(nanos), zone);
}

RawValue Raw(const Value& value, ValueType type, const absl::TimeZone& zone) {
  if (value.is_object()) return {std::string(value.text()), true};
  if (type.kind == Kind::kBoolean) return {value.is_true() ? "true" : "false", false};
  if (type.kind == Kind::kTimestamp) return {IsoTime(value.integer(), zone), true};
  if (value.is_integer()) return {std::to_string(value.integer()), false};
  if (value.is_huge()) return {std::to_string(value.huge()), false};
  if (std::isinf(value.real())) return {value.real() > 0 ? "Infinity" : "-Infinity", true};
  return {fmt::format("{}", value.real()), false};
}

}  // namespace jfrview
