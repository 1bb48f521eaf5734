#include "query/values/arithmetic.h"

#include <cmath>

#include "base/saturating.h"

namespace jfrview {
namespace {

constexpr ValueType kPlainNumber{Kind::kNumber};
constexpr ValueType kDurationType{Kind::kDuration};

bool IsAmount(ValueType type) { return type.kind == Kind::kNumber || type.kind == Kind::kDuration; }

std::optional<ValueType> QuotientType(ValueType left, ValueType right) {
  if (!IsAmount(left) || !IsAmount(right)) return std::nullopt;
  if (right == kPlainNumber) return left;
  if (left == right) return kPlainNumber;
  if (right != kDurationType) return std::nullopt;
  // So much a second.
  if (left.unit == Unit::kBytes) return ValueType{Kind::kNumber, Unit::kBytesPerSecond};
  if (left.unit == Unit::kBits) return ValueType{Kind::kNumber, Unit::kBitsPerSecond};
  return kPlainNumber;
}

// Empty if the result is no 64-bit whole number.
std::optional<int64_t> Exactly(char symbol, int64_t a, int64_t b) {
  int64_t result = 0;
  bool inexact = true;
  if (symbol == '+') inexact = __builtin_add_overflow(a, b, &result);
  if (symbol == '-') inexact = __builtin_sub_overflow(a, b, &result);
  if (symbol == '*') inexact = __builtin_mul_overflow(a, b, &result);
  if (symbol == '%') return b == -1 ? 0 : a % b;
  return inexact ? std::nullopt : std::optional(result);
}

double Roughly(char symbol, double a, double b) {
  if (symbol == '+') return a + b;
  if (symbol == '-') return a - b;
  if (symbol == '*') return a * b;
  return symbol == '/' ? a / b : std::fmod(a, b);
}

}  // namespace

std::optional<ValueType> ArithmeticType(char symbol, ValueType left, ValueType right) {
  if (left.kind == Kind::kNull || right.kind == Kind::kNull) return ValueType{};
  if (symbol == '/') return QuotientType(left, right);
  if (symbol == '*') {
    if (!IsAmount(left) || !IsAmount(right)) return std::nullopt;
    const auto is_factor = [](ValueType type) {
      return type == kPlainNumber || type.unit == Unit::kFraction;
    };
    if (left == kPlainNumber || right == kPlainNumber) {
      // A percentage times 100, or times the cores, is no percentage any more.
      const ValueType other = left == kPlainNumber ? right : left;
      return is_factor(other) ? kPlainNumber : other;
    }
    if (is_factor(left)) return right;
    return is_factor(right) ? std::optional(left) : std::nullopt;
  }
  if (symbol != '%' && left.kind == Kind::kTimestamp) {
    if (right == kDurationType) return left;
    return symbol == '-' && right == left ? std::optional(kDurationType) : std::nullopt;
  }
  if (symbol == '+' && left == kDurationType && right.kind == Kind::kTimestamp) return right;
  return IsAmount(left) && IsAmount(right) ? CommonType(left, right) : std::nullopt;
}

Value Calculate(char symbol, const Value& left, ValueType left_type, const Value& right,
                ValueType right_type) {
  if (left.is_null() || right.is_null()) return {};
  if ((symbol == '/' || symbol == '%') && right.real() == 0) return {};
  const Kind kind = ArithmeticType(symbol, left_type, right_type).value_or(ValueType{}).kind;
  const auto is_indefinite = [](const Value& value, ValueType type) {
    return type == kDurationType && value.integer() == kIndefinite;
  };
  if (is_indefinite(left, left_type) || is_indefinite(right, right_type)) {
    return kind == Kind::kDuration && symbol == '+' ? Value::Integer(kIndefinite) : Value();
  }
  if (left.is_integer() && right.is_integer()) {
    if (const auto exact = Exactly(symbol, left.integer(), right.integer()))
      return Value::Integer(*exact);
  }
  double result = Roughly(symbol, left.real(), right.real());
  if (symbol == '/' && right_type == kDurationType && left_type != kDurationType) result *= 1e9;
  return kind == Kind::kNumber ? Value::Real(result)
                               : Value::Integer(SaturatingCast(std::round(result)));
}

}  // namespace jfrview
