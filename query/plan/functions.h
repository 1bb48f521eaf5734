// The operators and functions on the values of one row.
#pragma once

#include <string_view>
#include <vector>

#include "base/status.h"
#include "query/plan/expression.h"

namespace jfrview {

// Matching takes the product of both lengths, and no budget is checked meanwhile.
inline constexpr size_t kLongestPattern = 256;

std::vector<std::string_view> FunctionNames();

// A call of one of those, with its types checked.
StatusOr<Expression> MakeCall(std::string_view name, std::vector<Expression> arguments);

// `part` as a fraction of `whole`.
Expression MakeShare(Expression part, Expression whole);

Status CheckCondition(ValueType type);

}  // namespace jfrview
