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
  // Of the data in the window. That of a running JVM ends with its last whole second, so that a
  // later request can select just the same.
  int64_t start = 0;
  int64_t end = 0;
  // Each is the start and the end of a time without data, oldest first.
  std::vector<std::pair<int64_t, int64_t>> gaps;
  // "killed" or "failed", if the window has the end of a JVM that is known to have ended so.
  std::string_view ending;
  // Those that follow its query.
  std::vector<int64_t> durations;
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
  // Its context has `earlier`.
  bool looks_back = false;
  // An agent should check for deadlocks before it is read.
  bool needs_inspection = false;
  bool needs_own_code = false;
  // It is computed from the chunks, and its input only names the event types that it is about.
  ThreadTable thread_table = ThreadTable::kNone;
  // Its rows are those that its query gives for the other side of the option `compare`.
  bool is_baseline = false;
  // The same for the store's history, up to the end of the window.
  bool is_history = false;
  // Set in place of `input` and `columns` if it takes a query, whose columns `convert` then gets.
  StatusOr<std::vector<Column>> (*columns_for)(const std::vector<Column>& input) = nullptr;
  // It takes one duration after the query, and up to so many.
  size_t most_durations = 0;
};

std::span<const TableSource> TableSources();

}  // namespace jfrview
