#include "query/functions.h"

#include <algorithm>

namespace jfrview {
namespace {

using Arguments = std::span<const Expression>;

template <bool (*kHolds)(std::partial_ordering)>
Value Comparison(Arguments arguments, Row& row) {
  const Value left = arguments[0].Evaluate(row);
  const Value right = arguments[1].Evaluate(row);
  if (left.is_null() || right.is_null()) return {};
  return Value::Boolean(kHolds(Compare(left, right)));
}

bool Equal(std::partial_ordering order) { return order == 0; }
bool Unequal(std::partial_ordering order) { return order != 0; }
bool Less(std::partial_ordering order) { return order < 0; }
bool AtMost(std::partial_ordering order) { return order <= 0; }
bool Greater(std::partial_ordering order) { return order > 0; }
bool AtLeast(std::partial_ordering order) { return order >= 0; }

// AND is decided by a false operand and OR by a true one. Otherwise a null makes it null.
template <bool kDeciding>
Value Connective(Arguments arguments, Row& row) {
  bool unknown = false;
  for (const Expression& argument : arguments) {
    const Value value = argument.Evaluate(row);
    if (!value.is_null() && value.is_true() == kDeciding) return Value::Boolean(kDeciding);
    unknown |= value.is_null();
  }
  return unknown ? Value() : Value::Boolean(!kDeciding);
}

Value Not(Arguments arguments, Row& row) {
  const Value value = arguments[0].Evaluate(row);
  return value.is_null() ? Value() : Value::Boolean(!value.is_true());
}

Value IsNull(Arguments arguments, Row& row) {
  return Value::Boolean(arguments[0].Evaluate(row).is_null());
}

Value Share(Arguments arguments, Row& row) {
  const Value part = arguments[0].Evaluate(row);
  const double whole = arguments[1].Evaluate(row).real();
  return part.is_null() || whole == 0 ? Value() : Value::Real(part.real() / whole);
}

Status CheckComparable(Arguments arguments) {
  const ValueType left = arguments[0].type;
  const ValueType right = arguments[1].type;
  if (left.kind == Kind::kNull || right.kind == Kind::kNull) return OkStatus();
  if (left.is_textual() && right.is_textual()) return OkStatus();
  const bool units_agree =
      left.unit == right.unit || left.unit == Unit::kNone || right.unit == Unit::kNone;
  if (left.kind == right.kind && units_agree) return OkStatus();
  const bool lacks_unit = (left.kind == Kind::kDuration && right.kind == Kind::kNumber) ||
                          (left.kind == Kind::kNumber && right.kind == Kind::kDuration);
  return UsageError("{} cannot be compared with {}{}", Describe(left), Describe(right),
                    lacks_unit ? ". Write a duration with its unit, such as 20ms" : "");
}

Status CheckConditions(Arguments arguments) {
  for (const Expression& argument : arguments) RETURN_IF_ERROR(CheckCondition(argument.type));
  return OkStatus();
}

Status CheckNothing(Arguments /*arguments*/) { return OkStatus(); }

struct Operator {
  std::string_view name;
  Status (*check)(Arguments);
  Expression::Function function;
};

constexpr Operator kOperators[] = {
    {"=", CheckComparable, Comparison<Equal>},
    {"!=", CheckComparable, Comparison<Unequal>},
    {"<", CheckComparable, Comparison<Less>},
    {"<=", CheckComparable, Comparison<AtMost>},
    {">", CheckComparable, Comparison<Greater>},
    {">=", CheckComparable, Comparison<AtLeast>},
    {"AND", CheckConditions, Connective<false>},
    {"OR", CheckConditions, Connective<true>},
    {"NOT", CheckConditions, Not},
    {"IS NULL", CheckNothing, IsNull},
};

}  // namespace

bool IsFunction(std::string_view name) {
  return std::any_of(std::begin(kOperators), std::end(kOperators),
                     [&](const Operator& one) { return one.name == name; });
}

StatusOr<Expression> MakeCall(std::string_view name, std::vector<Expression> arguments) {
  for (const Operator& candidate : kOperators) {
    if (candidate.name != name || arguments.empty()) continue;
    RETURN_IF_ERROR(candidate.check(arguments));
    return Expression{.type = {Kind::kBoolean},
                      .function = candidate.function,
                      .arguments = std::move(arguments)};
  }
  return UsageError("{} needs an operand", name);
}

Expression MakeShare(Expression part, Expression whole) {
  return {.type = {Kind::kNumber, Unit::kFraction},
          .function = Share,
          .arguments = {std::move(part), std::move(whole)}};
}

Status CheckCondition(ValueType type) {
  if (type.kind == Kind::kBoolean || type.kind == Kind::kNull) return OkStatus();
  return UsageError("expected a condition, found {}", Describe(type));
}

}  // namespace jfrview
