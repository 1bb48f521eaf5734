#include "query/plan/function_bodies.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/saturating.h"
#include "base/wildcard.h"
#include "query/threads/pool_name.h"

namespace jfrview::bodies {
namespace {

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

Value Extreme(int order, Arguments arguments, Row& row) {
  Value best;
  for (const Expression& argument : arguments) {
    Value value = argument.Evaluate(row);
    if (best.is_null() || Holds(order, value, best).is_true()) best = std::move(value);
  }
  return best;
}

Value Negative(const Value& value) {
  if (value.is_null()) return {};
  return value.is_integer() ? Value::Integer(SaturatingSubtract(0, value.integer()))
                            : Value::Real(-value.real());
}

std::string PlainText(const Value& value) {
  if (value.is_object()) return std::string(value.text());
  if (value.is_huge()) return std::to_string(value.huge());
  return value.is_integer() ? std::to_string(value.integer()) : fmt::format("{}", value.real());
}

Value Matches(bool (*matches)(std::string_view, std::string_view), Arguments arguments, Row& row) {
  const Value subject = arguments[0].Evaluate(row);
  const Value pattern = arguments[1].Evaluate(row);
  if (subject.is_null() || pattern.is_null() || pattern.text().size() > kLongestPattern) return {};
  return Value::Boolean(
      matches(subject.is_object() ? subject.text() : PlainText(subject), pattern.text()));
}

Value SideOfMarker(bool after, Arguments arguments, Row& row) {
  const Value whole = arguments[0].Evaluate(row);
  const Value marker = arguments[1].Evaluate(row);
  if (!whole.is_object() || !marker.is_object() || marker.text().size() > kLongestPattern)
    return {};
  const std::string_view text = whole.text();
  const size_t at = text.find(marker.text());
  if (at == std::string_view::npos) return {};
  return Value::Text(after ? text.substr(at + marker.text().size()) : text.substr(0, at));
}

}  // namespace

Value Holds(int orders, const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return {};
  const std::weak_ordering order = Compare(left, right);
  return Value::Boolean((orders & (order < 0 ? kLess : (order > 0 ? kGreater : kEqual))) != 0);
}

Value And(Arguments arguments, Row& row) {
  return Connect(false, arguments.size(), [&](size_t i) { return arguments[i].Evaluate(row); });
}

Value Or(Arguments arguments, Row& row) {
  return Connect(true, arguments.size(), [&](size_t i) { return arguments[i].Evaluate(row); });
}

Value Not(Arguments arguments, Row& row) {
  const Value value = arguments[0].Evaluate(row);
  return value.is_null() ? Value() : Value::Boolean(!value.is_true());
}

Value IsNull(Arguments arguments, Row& row) {
  return Value::Boolean(arguments[0].Evaluate(row).is_null());
}

Value In(Arguments arguments, Row& row) {
  const Value subject = arguments[0].Evaluate(row);
  return Connect(true, arguments.size() - 1,
                 [&](size_t i) { return Holds(kEqual, subject, arguments[i + 1].Evaluate(row)); });
}

Value Between(Arguments arguments, Row& row) {
  const Value subject = arguments[0].Evaluate(row);
  return Connect(false, 2, [&](size_t i) {
    return Holds(kEqual | (i == 0 ? kGreater : kLess), subject, arguments[i + 1].Evaluate(row));
  });
}

Value Like(Arguments arguments, Row& row) { return Matches(MatchesLike, arguments, row); }
Value Glob(Arguments arguments, Row& row) { return Matches(MatchesGlob, arguments, row); }
Value Each(Arguments arguments, Row& row) { return arguments[0].Evaluate(row); }

Value HasFrame(Arguments arguments, Row& row) {
  const Value trace = arguments[0].Evaluate(row);
  const Value pattern = arguments[1].Evaluate(row);
  if (pattern.text().size() > kLongestPattern) return {};
  return Value::Boolean(
      std::any_of(trace.items().begin(), trace.items().end(),
                  [&](const Value& frame) { return MatchesLike(frame.text(), pattern.text()); }));
}

Value Lookup(Arguments arguments, Row& row) {
  const size_t width = arguments.size();
  const std::span<const Value> table = arguments.back().constant.items();
  size_t low = 0;
  for (size_t high = table.size() / width; low < high;) {
    const size_t middle = low + (high - low) / 2;
    std::weak_ordering order = std::weak_ordering::equivalent;
    for (size_t key = 0; order == 0 && key + 1 < width; ++key)
      order = Compare(arguments[key].Evaluate(row), table[middle * width + key]);
    if (order == 0) return table[middle * width + width - 1];
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return {};
}

Value Case(Arguments arguments, Row& row) {
  size_t i = 0;
  while (i + 1 < arguments.size() && !arguments[i].Evaluate(row).is_true()) i += 2;
  return arguments[std::min(i + 1, arguments.size() - 1)].Evaluate(row);
}

Value CaseOf(Arguments arguments, Row& row) {
  const Value subject = arguments[0].Evaluate(row);
  size_t i = 1;
  while (i + 1 < arguments.size() && !Holds(kEqual, subject, arguments[i].Evaluate(row)).is_true())
    i += 2;
  return arguments[std::min(i + 1, arguments.size() - 1)].Evaluate(row);
}

Value Coalesce(Arguments arguments, Row& row) {
  for (const Expression& argument : arguments) {
    if (Value value = argument.Evaluate(row); !value.is_null()) return value;
  }
  return {};
}

Value NullIf(Arguments arguments, Row& row) {
  Value value = arguments[0].Evaluate(row);
  return Holds(kEqual, value, arguments[1].Evaluate(row)).is_true() ? Value() : value;
}

Value Greatest(Arguments arguments, Row& row) { return Extreme(kGreater, arguments, row); }
Value Least(Arguments arguments, Row& row) { return Extreme(kLess, arguments, row); }
Value Negate(Arguments arguments, Row& row) { return Negative(arguments[0].Evaluate(row)); }

Value Abs(Arguments arguments, Row& row) {
  Value value = arguments[0].Evaluate(row);
  return value.real() < 0 ? Negative(value) : value;
}

Value Round(Arguments arguments, Row& row) {
  Value value = arguments[0].Evaluate(row);
  const double scale = std::pow(10, arguments.size() > 1 ? arguments[1].Evaluate(row).real() : 0);
  if (value.is_null() || (value.is_integer() && scale >= 1)) return value;
  return Value::Real(std::round(value.real() * scale) / scale);
}

Value Bucket(Arguments arguments, Row& row) {
  const Value value = arguments[0].Evaluate(row);
  const Value size = arguments[1].Evaluate(row);
  if (value.is_null() || size.real() <= 0) return {};
  if (!value.is_integer() || !size.is_integer())
    return Value::Real(std::floor(value.real() / size.real()) * size.real());
  const int64_t rest = value.integer() % size.integer();
  return Value::Integer(
      SaturatingSubtract(value.integer(), rest < 0 ? rest + size.integer() : rest));
}

Value Share(Arguments arguments, Row& row) {
  const Value part = arguments[0].Evaluate(row);
  const double whole = arguments[1].Evaluate(row).real();
  return part.is_null() || whole == 0 ? Value() : Value::Real(part.real() / whole);
}

Value Concatenate(Arguments arguments, Row& row) {
  // Nested queries could otherwise double a text at each level.
  constexpr size_t kLongest = 16 << 10;
  const Value left = arguments[0].Evaluate(row);
  const Value right = arguments[1].Evaluate(row);
  if (left.is_null() || right.is_null() || left.text().size() + right.text().size() > kLongest)
    return {};
  return Value::Text(PlainText(left) + PlainText(right));
}

Value Lower(Arguments arguments, Row& row) {
  const Value value = arguments[0].Evaluate(row);
  return value.is_null() ? value : Value::Text(absl::AsciiStrToLower(PlainText(value)));
}

Value Pool(Arguments arguments, Row& row) {
  return Value::TextOrNull(PoolOf(arguments[0].Evaluate(row).text()));
}

Value Upper(Arguments arguments, Row& row) {
  const Value value = arguments[0].Evaluate(row);
  return value.is_null() ? value : Value::Text(absl::AsciiStrToUpper(PlainText(value)));
}

Value TextBefore(Arguments arguments, Row& row) { return SideOfMarker(false, arguments, row); }
Value TextAfter(Arguments arguments, Row& row) { return SideOfMarker(true, arguments, row); }

Value Length(Arguments arguments, Row& row) {
  const Value value = arguments[0].Evaluate(row);
  if (value.is_null()) return {};
  const Kind kind = arguments[0].type.kind;
  if (kind == Kind::kStackTrace || kind == Kind::kList)
    return Value::Integer(std::ssize(value.items()));
  const std::string text = PlainText(value);
  return Value::Integer(
      std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace jfrview::bodies
