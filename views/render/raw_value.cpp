#include "views/render/raw_value.h"

#include <cmath>

#include <absl/strings/str_cat.h>
#include <fmt/core.h>

namespace jfrview {

std::string IsoTime(int64_t nanos, const absl::TimeZone& zone) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E9S%Ez", absl::FromUnixNanos(nanos), zone);
}

void RawCells::Append(const Value& value, std::string& out) {
  constexpr size_t kRemembered = 64;
  if (value.is_integer() && type_.kind != Kind::kBoolean) {
    if (type_.kind != Kind::kTimestamp) return absl::StrAppend(&out, value.integer());
    if (value.integer() >= 0) return AppendTime(value.integer(), out);
  }
  if (!value.is_object()) {
    out += spell_(value, type_, zone_);
    return;
  }
  recent_.resize(kRemembered);
  auto& [known, text] = recent_[value.Hash() % kRemembered];
  if (!known.Is(value)) {
    known = value;
    text = spell_(value, type_, zone_);
  }
  out += text;
}

void RawCells::AppendTime(int64_t nanos, std::string& out) {
  constexpr int64_t kSecond = 1'000'000'000;
  if (std::exchange(second_, nanos / kSecond) != nanos / kSecond)
    time_ = absl::StrCat(quote_, IsoTime(nanos, zone_), quote_);
  const size_t point = time_.find('.');
  for (size_t at = point + 9; at > point; --at, nanos /= 10)
    time_[at] = static_cast<char>('0' + nanos % 10);
  out += time_;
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
