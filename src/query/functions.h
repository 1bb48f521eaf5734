// The operators and functions on the values of one row.
#pragma once

#include <string_view>
#include <vector>

#include "base/status.h"
#include "query/expression.h"

namespace jfrview {

// A call of `name`, with its types checked. NotFound if there is no such function.
StatusOr<Expression> MakeCall(std::string_view name, std::vector<Expression> arguments);

// `part` as a fraction of `whole`.
Expression MakeShare(Expression part, Expression whole);

Status CheckCondition(ValueType type);

}  // namespace jfrview
