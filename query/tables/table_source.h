// Tables that C++ computes from events, and that SQL reads as in `FROM DEADLOCKS()`.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/budget.h"
#include "base/status.h"
#include "query/values/table.h"

namespace jfrview {

struct TableSource {
  // In capitals.
  std::string_view name;
  // The query for its input. It shares the request's one pass over the data, and the cache.
  std::string_view input;
  std::vector<Column> (*columns)();
  // Turns the rows of the input into its own, and keeps `activity` and `shown` in step with them.
  Status (*convert)(Table& table, const Budget& budget);
};

std::span<const TableSource> TableSources();

}  // namespace jfrview
