// The operators and functions on the values of one row.
#pragma once

#include <string_view>
#include <vector>

#include "base/status.h"
#include "query/expression.h"

namespace jfrview {

bool IsFunction(std::string_view name);

// A call of `name`, with its types checked.
StatusOr<Expression> MakeCall(std::string_view name, std::vector<Expression> arguments);

// `part` as a fraction of `whole`.
Expression MakeShare(Expression part, Expression whole);

Status CheckCondition(ValueType type);

}  // namespace jfrview
