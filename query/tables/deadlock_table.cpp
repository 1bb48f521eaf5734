#include "query/tables/deadlock_table.h"

#include <algorithm>

#include "query/threads/deadlock.h"

namespace jfrview {
namespace {

using Cells = std::vector<Value>;

// The columns of kDeadlockReports.
enum ReportColumn : uint8_t { kTime, kDump, kId, kWaiter, kHolder, kLockOfHolder, kFrame };

Cells FromDump(const Cells& report) {
  const auto [waiter, lock, holder, site] = ParseDeadlock(report[kDump].text());
  return {report[kTime],
          Value::Boolean(!report[kDump].is_null()),
          Value::TextOrNull(waiter),
          Value::TextOrNull(lock),
          Value::TextOrNull(holder),
          Value::TextOrNull(site)};
}

// Datadog has an event for each waiter. It gives only the top frame, as in "a.B.run#62", and names
// the lock that the holder waits for.
Cells FromDatadog(std::span<const Cells> waiters) {
  const auto is_in_own_code = [](const Cells& one) {
    return !one[kFrame].text().empty() && one[kFrame].text().find(".Unsafe.") == std::string::npos;
  };
  const auto best = std::ranges::find_if(waiters, is_in_own_code);
  const Cells& waiter = best != waiters.end() ? *best : waiters.front();
  const auto held_up = std::ranges::find_if(
      waiters, [&](const Cells& one) { return one[kHolder] == waiter[kWaiter]; });
  const std::string_view lock = held_up != waiters.end() ? (*held_up)[kLockOfHolder].text() : "";
  std::string site(is_in_own_code(waiter) ? waiter[kFrame].text() : "");
  std::ranges::replace(site, '#', ':');
  return {waiters.back()[kTime], Value::Boolean(true),
          waiter[kWaiter],       Value::TextOrNull(lock.substr(0, lock.find('@'))),
          waiter[kHolder],       Value::TextOrNull(site)};
}

}  // namespace

std::vector<Column> DeadlockColumns() {
  return {{"time", "Time", {Kind::kTimestamp}, "Time"},
          {"deadlocked", "Deadlocked", {Kind::kBoolean}, "Deadlocked"},
          {"waiter", "Waiter", {Kind::kText}, "Waiter"},
          {"lock", "Lock", {Kind::kText}, "Lock"},
          {"holder", "Holder", {Kind::kText}, "Holder"},
          {"site", "Site", {Kind::kText}, "Site"}};
}

Status ConvertDeadlocks(Table& table, const TableContext& /*context*/, const Budget& budget) {
  const std::span<Cells> rows = table.rows;
  size_t kept = 0;
  for (size_t first = 0, next = 1; first < rows.size(); first = next++) {
    RETURN_IF_ERROR(budget.Check());
    const Value& id = rows[first][kId];
    while (!id.is_null() && next < rows.size() && rows[next][kId] == id) ++next;
    Cells row =
        id.is_null() ? FromDump(rows[first]) : FromDatadog(rows.subspan(first, next - first));
    table.activity[kept] = table.activity[next - 1];
    rows[kept++] = std::move(row);
  }
  table.rows.resize(kept);
  table.activity.resize(kept);
  table.shown = kept;
  return OkStatus();
}

}  // namespace jfrview
