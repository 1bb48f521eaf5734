#include "query/tables/table_source.h"

#include "query/threads/deadlock.h"

namespace jfrview {
namespace {

// A dump can have tens of megabytes, so only its last part is kept. Few recordings have both event
// types, and a missing one is no error.
constexpr std::string_view kDeadlockReports =
    "SELECT endTime, TEXT_AFTER(result, 'Found one Java-level deadlock:') "
    "FROM jdk.ThreadDump | jfrview.DeadlockCheck";

std::vector<Column> DeadlockColumns() {
  return {{"time", "Time", {Kind::kTimestamp}, "Time"},
          {"deadlocked", "Deadlocked", {Kind::kBoolean}, "Deadlocked"},
          {"waiter", "Waiter", {Kind::kText}, "Waiter"},
          {"lock", "Lock", {Kind::kText}, "Lock"},
          {"holder", "Holder", {Kind::kText}, "Holder"},
          {"site", "Site", {Kind::kText}, "Site"}};
}

Status ConvertDeadlocks(Table& table, const Budget& budget) {
  const auto text = [](std::string_view part) {
    return part.empty() ? Value() : Value::Text(part);
  };
  for (std::vector<Value>& row : table.rows) {
    RETURN_IF_ERROR(budget.Check());
    const auto [waiter, lock, holder, site] = ParseDeadlock(row[1].text());
    row = {row[0],    Value::Boolean(!row[1].is_null()), text(waiter), text(lock), text(holder),
           text(site)};
  }
  return OkStatus();
}

constexpr TableSource kTableSources[] = {
    {"DEADLOCKS", kDeadlockReports, DeadlockColumns, ConvertDeadlocks}};

}  // namespace

std::span<const TableSource> TableSources() { return kTableSources; }

}  // namespace jfrview
