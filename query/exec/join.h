#pragma once

#include <span>

#include "base/budget.h"
#include "query/plan/plan.h"
#include "query/values/table.h"

namespace jfrview {

// Runs a plan that has parts, given the rows of each. Null joins nothing; threads, classes and
// methods join by identity.
StatusOr<Table> RunOverParts(const Plan& plan, std::span<const Table> parts, const Budget& budget);

}  // namespace jfrview
