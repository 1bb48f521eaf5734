// The commonest operators as loops over integers. They give just what scalar_ops.h gives.
#pragma once

#include <cstdint>
#include <span>

#include "query/plan/expression.h"

namespace jfrview {

// `columns` are the values of the call's arguments, less the table of a lookup. False if the
// operator has no loop, or if a result is no such integer.
bool ApplyToIntegers(const Expression& call, std::span<const int64_t* const> columns,
                     std::span<int64_t> out);

}  // namespace jfrview
