#pragma once

#include "base/budget.h"
#include "query/partial.h"
#include "query/plan.h"
#include "query/table.h"

namespace jfrview {

// From a plan's stored rows for all events to its table: HAVING, totals, outputs, order and limit.
StatusOr<Table> FinishTable(const Plan& plan, Partial& partial, const Budget& budget);

}  // namespace jfrview
