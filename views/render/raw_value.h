// Values for programs to read: in full, and without units.
#pragma once

#include <string>
#include <utility>
#include <vector>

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

// The cells of one column. A value often repeats, and a time is mostly in the second of the last.
class RawCells {
 public:
  using Spell = std::string (*)(const Value& value, ValueType type, const absl::TimeZone& zone);

  // `spell` is for all but whole numbers and times. A time stands between two of `quote`.
  RawCells(ValueType type, const absl::TimeZone& zone, Spell spell, std::string_view quote)
      : type_(type), zone_(zone), spell_(spell), quote_(quote) {}

  void Append(const Value& value, std::string& out);

 private:
  void AppendTime(int64_t nanos, std::string& out);

  ValueType type_;
  absl::TimeZone zone_;
  Spell spell_;
  std::string_view quote_;
  // By hash.
  std::vector<std::pair<Value, std::string>> recent_;
  int64_t second_ = -1;
  std::string time_;
};

// Of a value that is neither null nor a list.
RawValue Raw(const Value& value, ValueType type, const absl::TimeZone& zone);

}  // namespace jfrview
