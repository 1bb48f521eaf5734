// What the functions compute, once functions.cpp has checked their types.
#pragma once

#include <compare>
#include <span>

#include "query/plan/expression.h"
#include "query/values/arithmetic.h"

namespace jfrview::bodies {

using Arguments = std::span<const Expression>;

// Matching takes the product of both lengths, and no budget is checked meanwhile.
inline constexpr size_t kLongestPattern = 256;

// A mask of the orders for which a comparison holds.
inline constexpr int kLess = 1;
inline constexpr int kEqual = 2;
inline constexpr int kGreater = 4;
Value Holds(int orders, const Value& left, const Value& right);

template <int kOrders>
Value Comparison(Arguments arguments, Row& row) {
  return Holds(kOrders, arguments[0].Evaluate(row), arguments[1].Evaluate(row));
}

template <char kSymbol>
Value Arithmetic(Arguments arguments, Row& row) {
  return Calculate(kSymbol, arguments[0].Evaluate(row), arguments[0].type,
                   arguments[1].Evaluate(row), arguments[1].type);
}

Value And(Arguments arguments, Row& row);
Value Or(Arguments arguments, Row& row);
Value Not(Arguments arguments, Row& row);
Value IsNull(Arguments arguments, Row& row);
Value In(Arguments arguments, Row& row);
Value Between(Arguments arguments, Row& row);
Value Like(Arguments arguments, Row& row);
Value Glob(Arguments arguments, Row& row);
// Gives the whole list, which the grouping takes apart.
Value Each(Arguments arguments, Row& row);
Value HasFrame(Arguments arguments, Row& row);
// The keys, and then a constant list with the values of sorted rows: keys and a result in turn.
Value Lookup(Arguments arguments, Row& row);
Value Case(Arguments arguments, Row& row);
Value CaseOf(Arguments arguments, Row& row);
Value Coalesce(Arguments arguments, Row& row);
Value NullIf(Arguments arguments, Row& row);
Value Greatest(Arguments arguments, Row& row);
Value Least(Arguments arguments, Row& row);
Value Negate(Arguments arguments, Row& row);
Value Abs(Arguments arguments, Row& row);
Value Round(Arguments arguments, Row& row);
Value Bucket(Arguments arguments, Row& row);
Value Share(Arguments arguments, Row& row);
Value Concatenate(Arguments arguments, Row& row);
Value Lower(Arguments arguments, Row& row);
Value Pool(Arguments arguments, Row& row);
Value Upper(Arguments arguments, Row& row);
Value TextBefore(Arguments arguments, Row& row);
Value TextAfter(Arguments arguments, Row& row);
Value Length(Arguments arguments, Row& row);

}  // namespace jfrview::bodies
