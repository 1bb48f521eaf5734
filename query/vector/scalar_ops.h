// What each operator gives for any values, once the planner has checked their types.
#pragma once

#include <span>

#include "query/plan/expression.h"

namespace jfrview {

// `values` are those of the call's arguments.
Value Apply(const Expression& call, std::span<const Value* const> values);

}  // namespace jfrview
