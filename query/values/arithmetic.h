// Arithmetic on numbers, durations and times. Null, or a division by zero, gives null.
#pragma once

#include <optional>

#include "query/values/value.h"

namespace jfrview {

// `symbol` is one of + - * / %. Empty if the two types do not go together.
std::optional<ValueType> ArithmeticType(char symbol, ValueType left, ValueType right);

// Whole numbers stay exact as far as 64 bits go. Division does not truncate.
Value Calculate(char symbol, const Value& left, ValueType left_type, const Value& right,
                ValueType right_type);

}  // namespace jfrview
