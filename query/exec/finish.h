#pragma once

#include <absl/functional/function_ref.h>

#include "base/budget.h"
#include "query/exec/row_order.h"
#include "query/plan/plan.h"
#include "query/values/table.h"

namespace jfrview {

// A plan's keys and aggregates for all events.
struct StoredRows {
  size_t size;
  absl::FunctionRef<const Value&(size_t row, size_t slot)> value_at;
  absl::FunctionRef<RowStamp(size_t row)> stamp_at;
};

// From those to its table: HAVING, totals, outputs, order and limit.
StatusOr<Table> FinishStored(const Plan& plan, const StoredRows& rows, const Budget& budget);

// Sets what the plan says of its table.
void DescribeTable(const Plan& plan, Table& table);

}  // namespace jfrview
