#include "query/tables/deadlock_table.h"

#include <algorithm>

#include "query/code/known_packages.h"
#include "query/threads/deadlock.h"
#include "query/threads/thread_dump.h"
#include "query/values/call_path.h"

namespace jfrview {
namespace {

using Cells = std::vector<Value>;

// The columns of kDeadlockReports.
enum ReportColumn : uint8_t { kTime, kDump, kWaiterId, kWaiter, kHolder, kLockOfHolder, kFrame };

Cells FromDump(const Cells& report, const OwnCode& own_code) {
  const auto [waiter, lock, holder, frames] = ParseDeadlock(report[kDump].text());
  OwnFrames own;
  std::vector<std::pair<std::string_view, CodeRank>> visible;
  for (const std::string& frame : frames) {
    const std::string_view method = MethodOfFrame(frame);
    const std::string_view type = method.substr(0, method.rfind('.'));
    if (IsHiddenClass(type)) continue;
    visible.emplace_back(frame, own_code.RankOf(type));
    own.Add(visible.size(), visible.back().second);
  }
  const auto frame_at = [&](uint32_t place) { return place != 0 ? visible[place - 1].first : ""; };
  const auto method_of = [](std::string_view frame) {
    return frame.empty() ? Value() : Value::Named({MethodOfFrame(frame), "(...)"}, {}, {}, {});
  };
  std::vector<Value> path;
  for (uint32_t place = visible.size(); place != 0; --place) {
    if (own.IsOnPath(place, visible[place - 1].second)) path.push_back(method_of(frame_at(place)));
  }
  const std::string_view site =
      own.site() == 0 && !frames.empty() ? frames.front() : frame_at(own.site());
  return {report[kTime],
          Value::Boolean(!report[kDump].is_null()),
          Value::TextOrNull(waiter),
          Value::TextOrNull(lock),
          Value::TextOrNull(holder),
          Value::TextOrNull(site),
          PathValue(std::move(path)),
          method_of(frame_at(own.call()))};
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
  return {waiters.back()[kTime],
          Value::Boolean(true),
          waiter[kWaiter],
          Value::TextOrNull(lock.substr(0, lock.find('@'))),
          waiter[kHolder],
          Value::TextOrNull(site),
          Value(),
          Value()};
}

}  // namespace

std::vector<Column> DeadlockColumns() {
  return {{"time", "Time", {Kind::kTimestamp}, "Time"},
          {"deadlocked", "Deadlocked", {Kind::kBoolean}, "Deadlocked"},
          {"waiter", "Waiter", {Kind::kText}, "Waiter"},
          {"lock", "Lock", {Kind::kText}, "Lock"},
          {"holder", "Holder", {Kind::kText}, "Holder"},
          {"site", "Site", {Kind::kText}, "Site"},
          {"path", "Path", kCallPath, "Path"},
          {"call", "Call", {Kind::kMethod}, "Call"}};
}

Status ConvertDeadlocks(Table& table, const TableContext& context, const Budget& budget) {
  const std::span<Cells> rows = table.rows;
  size_t kept = 0;
  for (size_t first = 0, next = 1; first < rows.size(); first = next++) {
    RETURN_IF_ERROR(budget.Check());
    const Value& id = rows[first][kWaiterId];
    while (!id.is_null() && next < rows.size() && rows[next][kWaiterId] == id) ++next;
    Cells row = id.is_null() ? FromDump(rows[first], context.own_code)
                             : FromDatadog(rows.subspan(first, next - first));
    table.activity[kept] = table.activity[next - 1];
    rows[kept++] = std::move(row);
  }
  table.rows.resize(kept);
  table.activity.resize(kept);
  table.shown = kept;
  return OkStatus();
}

}  // namespace jfrview
