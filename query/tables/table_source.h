// Tables that C++ computes from events, and that SQL reads as in `FROM DEADLOCKS()`.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/budget.h"
#include "base/note.h"
#include "base/status.h"
#include "query/code/own_code.h"
#include "query/tables/thread_tables.h"
#include "query/values/table.h"

namespace jfrview {

// What a table needs to know of the recording outside the window.
struct TableContext {
  // The rows of its input from shortly before the window.
  std::vector<std::vector<Value>> earlier;
  // Each is the start and the end of a time without data, oldest first.
  std::vector<std::pair<int64_t, int64_t>> gaps;
  OwnCode own_code;
  // For a table about threads: its rows, and what their reader must know.
  Table table;
  Notes notes;
};

struct TableSource {
  // In capitals.
  std::string_view name;
  // The query for its input. It shares the request's one pass over the data, and the cache.
  std::string_view input;
  std::vector<Column> (*columns)();
  // Turns the rows of the input into its own, and keeps `activity` and `shown` in step with them.
  Status (*convert)(Table& table, const TableContext& context, const Budget& budget);
  // Its context has `earlier` and `gaps`.
  bool looks_back = false;
  // An agent should check for deadlocks before it is read.
  bool needs_inspection = false;
  bool needs_own_code = false;
  // It is computed from the chunks, and its input only names the event types that it is about.
  ThreadTable thread_table = ThreadTable::kNone;
};

std::span<const TableSource> TableSources();

}  // namespace jfrview
