#pragma once

#include "base/budget.h"
#include "query/exec/partial.h"
#include "query/plan/plan.h"
#include "query/values/table.h"

namespace jfrview {

// Aggregates with no GROUP BY give one row, even for no events. For when all are added.
void AddRowForNothing(const Plan& plan, Partial& partial);

// From a plan's stored rows for all events to its table: HAVING, totals, outputs, order and limit.
StatusOr<Table> FinishTable(const Plan& plan, const Partial& partial, const Budget& budget);

}  // namespace jfrview
