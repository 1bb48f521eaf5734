#include "query/tables/exception_count_table.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

namespace jfrview {

std::vector<Column> ExceptionCountColumns() {
  return {{"time", "Time", {Kind::kTimestamp}, "Time"},
          {"jvm", "JVM", {Kind::kNumber}, "JVM"},
          {"exceptions", "Exceptions", {Kind::kNumber}, "Exceptions"}};
}

Status ConvertExceptionCounts(Table& table, const TableContext& context, const Budget& budget) {
  struct Reading {
    int64_t time;
    int64_t total;
  };
  absl::flat_hash_map<int64_t, Reading> last_of_jvm;
  const auto increase = [&](const std::vector<Value>& row) {
    if (row[2].is_null()) return Value();
    const Reading now{row[0].integer(), row[2].integer()};
    const auto [last, is_first] = last_of_jvm.try_emplace(row[1].integer(), now);
    const Reading before = std::exchange(last->second, now);
    // What was thrown while nothing was recorded belongs to no window.
    const auto gap = std::ranges::upper_bound(context.gaps, before.time, {},
                                              [](auto one) { return one.second; });
    if (is_first || (gap != context.gaps.end() && gap->first < now.time)) return Value();
    return Value::Integer(SaturatingSubtract(now.total, before.total));
  };
  for (const std::vector<Value>& row : context.earlier) increase(row);
  for (std::vector<Value>& row : table.rows) {
    RETURN_IF_ERROR(budget.Check());
    row[2] = increase(row);
  }
  return OkStatus();
}

}  // namespace jfrview
