// Values for programs to read: in full, and without units.
#pragma once

#include <string>

#include <absl/time/time.h>

#include "query/values/value.h"

namespace jfrview {

std::string IsoTime(int64_t nanos, const absl::TimeZone& zone);

inline bool HasItems(ValueType type) {
  return type.kind == Kind::kList || type.kind == Kind::kStackTrace;
}

struct RawValue {
  std::string text;
  bool is_text;
};

// Of a value that is neither null nor a list.
RawValue Raw(const Value& value, ValueType type, const absl::TimeZone& zone);

}  // namespace jfrview
