#include "query/vector/scalar_ops.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/quantity.h"
#include "base/saturating.h"
#include "base/wildcard.h"
#include "query/plan/functions.h"
#include "query/threads/pool_name.h"
#include "query/values/arithmetic.h"

namespace jfrview {
namespace {

using Operands = std::span<const Value* const>;

Value Holds(Op comparison, const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return {};
  const std::weak_ordering order = Compare(left, right);
  if (order == 0) {
    return Value::Boolean(comparison == Op::kEqual || comparison == Op::kLessOrEqual ||
                          comparison == Op::kGreaterOrEqual);
  }
  const bool wants_less = comparison == Op::kLess || comparison == Op::kLessOrEqual;
  return Value::Boolean(comparison == Op::kNotEqual ||
                        (comparison != Op::kEqual && wants_less == (order < 0)));
}

// AND is decided by a false operand and OR by a true one. Otherwise a null makes it null.
template <typename Operand>
Value Connect(bool deciding, size_t count, const Operand& operand) {
  bool unknown = false;
  for (size_t i = 0; i < count; ++i) {
    const Value value = operand(i);
    if (!value.is_null() && value.is_true() == deciding) return Value::Boolean(deciding);
    unknown |= value.is_null();
  }
  return unknown ? Value() : Value::Boolean(!deciding);
}

Value Extreme(Op better, Operands values) {
  const Value* best = values[0];
  for (const Value* value : values) {
    if (best->is_null() || Holds(better, *value, *best).is_true()) best = value;
  }
  return *best;
}

Value Negative(const Value& value) {
  if (value.is_null()) return {};
  return value.is_integer() ? Value::Integer(SaturatingSubtract(0, value.integer()))
                            : Value::Real(-value.real());
}

Value Rounded(const Value& value, double decimals) {
  const double scale = std::pow(10, decimals);
  if (value.is_null() || (value.is_integer() && scale >= 1)) return value;
  return Value::Real(std::round(value.real() * scale) / scale);
}

Value BucketOf(const Value& value, const Value& size) {
  if (value.is_null() || size.real() <= 0) return {};
  if (!value.is_integer() || !size.is_integer())
    return Value::Real(std::floor(value.real() / size.real()) * size.real());
  const int64_t rest = value.integer() % size.integer();
  return Value::Integer(
      SaturatingSubtract(value.integer(), rest < 0 ? rest + size.integer() : rest));
}

// The last is for ELSE.
Value Branch(Operands values, bool has_subject) {
  const auto fits = [&](const Value& test) {
    return has_subject ? Holds(Op::kEqual, *values[0], test).is_true() : test.is_true();
  };
  size_t i = has_subject ? 1 : 0;
  while (i + 1 < values.size() && !fits(*values[i])) i += 2;
  return *values[std::min(i + 1, values.size() - 1)];
}

// JFR writes a space before the unit, and async-profiler a bare number.
Value TimespanIn(std::string_view text) {
  if (int64_t nanos = 0; absl::SimpleAtoi(text, &nanos)) return Value::Integer(nanos);
  const StatusOr<absl::Duration> time = ParseTimespan(absl::StrReplaceAll(text, {{" ", ""}}));
  return time.ok() ? Value::Integer(absl::ToInt64Nanoseconds(*time)) : Value();
}

Value LookedUp(Operands values) {
  const size_t width = values.size();
  const Items table = values.back()->items();
  size_t low = 0;
  for (size_t high = table.size() / width; low < high;) {
    const size_t middle = low + (high - low) / 2;
    std::weak_ordering order = std::weak_ordering::equivalent;
    for (size_t key = 0; order == 0 && key + 1 < width; ++key)
      order = Compare(*values[key], table[middle * width + key]);
    if (order == 0) return table[middle * width + width - 1];
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return {};
}

std::string PlainText(const Value& value) {
  if (value.is_object()) return std::string(value.text());
  if (value.is_huge()) return std::to_string(value.huge());
  return value.is_integer() ? std::to_string(value.integer()) : fmt::format("{}", value.real());
}

Value Matches(bool (*matches)(std::string_view, std::string_view), const Value& subject,
              const Value& pattern) {
  if (subject.is_null() || pattern.is_null() || pattern.text().size() > kLongestPattern) return {};
  return Value::Boolean(
      matches(subject.is_object() ? subject.text() : PlainText(subject), pattern.text()));
}

Value SideOfMarker(bool after, const Value& whole, const Value& marker) {
  if (!whole.is_object() || !marker.is_object() || marker.text().size() > kLongestPattern)
    return {};
  const std::string_view text = whole.text();
  const size_t at = text.find(marker.text());
  if (at == std::string_view::npos) return {};
  return Value::Text(after ? text.substr(at + marker.text().size()) : text.substr(0, at));
}

Value HasFrame(const Value& trace, std::string_view pattern) {
  if (pattern.size() > kLongestPattern) return {};
  return Value::Boolean(std::ranges::any_of(
      trace.items(), [&](const Value& frame) { return MatchesLike(frame.text(), pattern); }));
}

Value Concatenated(const Value& left, const Value& right) {
  // Nested queries could otherwise double a text at each level.
  constexpr size_t kLongest = 16 << 10;
  if (left.is_null() || right.is_null() || left.text().size() + right.text().size() > kLongest)
    return {};
  return Value::Text(PlainText(left) + PlainText(right));
}

Value LengthOf(const Value& value, Kind kind) {
  if (value.is_null()) return {};
  if (kind == Kind::kStackTrace || kind == Kind::kList)
    return Value::Unsigned(value.items().size());
  return Value::Integer(
      std::ranges::count_if(PlainText(value), [](char c) { return (c & 0xC0) != 0x80; }));
}

Value ApplyToText(const Expression& call, const Value& first, const Value& last) {
  switch (call.op) {
    case Op::kLike:
      return Matches(MatchesLike, first, last);
    case Op::kGlob:
      return Matches(MatchesGlob, first, last);
    case Op::kConcatenate:
      return Concatenated(first, last);
    case Op::kLower:
      return first.is_null() ? first : Value::Text(absl::AsciiStrToLower(PlainText(first)));
    case Op::kUpper:
      return first.is_null() ? first : Value::Text(absl::AsciiStrToUpper(PlainText(first)));
    case Op::kPool:
      return Value::TextOrNull(PoolOf(first.text()));
    case Op::kTextBefore:
    case Op::kTextAfter:
      return SideOfMarker(call.op == Op::kTextAfter, first, last);
    case Op::kTimespan:
      return TimespanIn(first.text());
    case Op::kLength:
      return LengthOf(first, call.arguments[0].type.kind);
    case Op::kHasFrame:
      return HasFrame(first, last.text());
    default:
      return first;
  }
}

}  // namespace

Value Apply(const Expression& call, Operands values) {
  const Value& first = *values.front();
  const Value& last = *values.back();
  if (call.op <= Op::kGreaterOrEqual) return Holds(call.op, first, last);
  if (call.op >= Op::kAdd && call.op <= Op::kRemainder) {
    const char symbol = "+-*/%"[static_cast<int>(call.op) - static_cast<int>(Op::kAdd)];
    return Calculate(symbol, first, call.arguments[0].type, last, call.arguments[1].type);
  }
  switch (call.op) {
    case Op::kIn:
      return Connect(true, values.size() - 1,
                     [&](size_t i) { return Holds(Op::kEqual, first, *values[i + 1]); });
    case Op::kBetween:
      return Connect(false, 2, [&](size_t i) {
        return Holds(i == 0 ? Op::kGreaterOrEqual : Op::kLessOrEqual, first, *values[i + 1]);
      });
    case Op::kAnd:
    case Op::kOr:
      return Connect(call.op == Op::kOr, values.size(), [&](size_t i) { return *values[i]; });
    case Op::kNot:
      return first.is_null() ? Value() : Value::Boolean(!first.is_true());
    case Op::kIsNull:
      return Value::Boolean(first.is_null());
    case Op::kNegate:
      return Negative(first);
    case Op::kAbs:
      return first.real() < 0 ? Negative(first) : first;
    case Op::kRound:
      return Rounded(first, values.size() > 1 ? last.real() : 0);
    case Op::kBucket:
      return BucketOf(first, last);
    case Op::kCase:
    case Op::kCaseOf:
      return Branch(values, call.op == Op::kCaseOf);
    case Op::kCoalesce:
      return **std::find_if_not(values.begin(), values.end() - 1, std::mem_fn(&Value::is_null));
    case Op::kGreatest:
    case Op::kLeast:
      return Extreme(call.op == Op::kLeast ? Op::kLess : Op::kGreater, values);
    case Op::kNullIf:
      return Holds(Op::kEqual, first, last).is_true() ? Value() : first;
    case Op::kShare:
      return first.is_null() || last.real() == 0 ? Value()
                                                 : Value::Real(first.real() / last.real());
    case Op::kLookup:
      return LookedUp(values);
    default:
      return ApplyToText(call, first, last);
  }
}

}  // namespace jfrview
