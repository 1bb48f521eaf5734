#include "query/tables/life_tables.h"

#include <algorithm>
#include <map>

#include "query/values/episodes.h"

namespace jfrview {
namespace {

// A JVM is starting until it has loaded few classes for some seconds.
int64_t EndOfStartUp(std::span<const std::vector<Value>> readings, int64_t started) {
  constexpr int64_t kShortest = 5 * kNanosInSecond;
  constexpr int64_t kLongest = 300 * kNanosInSecond;
  constexpr int64_t kLull = 3 * kNanosInSecond;
  constexpr int64_t kManyClasses = 100;
  int64_t busy = readings.front()[0].integer();
  int64_t ready = SaturatingAdd(started, kShortest);
  for (size_t i = 1; i < readings.size(); ++i) {
    const int64_t time = readings[i][0].integer();
    if (SaturatingSubtract(time, std::max(busy, ready)) > kLull) break;
    if (SaturatingSubtract(readings[i][1].integer(), readings[i - 1][1].integer()) >= kManyClasses)
      ready = std::max(ready, busy = time);
  }
  return SaturatingSubtract(readings.front()[0].integer(), started) > kLongest
             ? INT64_MIN
             : std::min(ready, SaturatingAdd(started, kLongest));
}

}  // namespace

std::vector<Column> LifeColumns() {
  return {{"ready", "Ready", {Kind::kTimestamp}, "Ready"},
          {"ending", "Ending", {Kind::kText}, "Ending"}};
}

Status ConvertLife(Table& table, const TableContext& context, const Budget& /*budget*/) {
  // Up to the second, as rules sum their events by seconds.
  int64_t ready = SaturatingMultiply(SecondOf(context.start), kNanosInSecond);
  if (!table.rows.empty() && !table.rows.front()[2].is_null())
    ready = std::max(ready, EndOfStartUp(table.rows, table.rows.front()[2].integer()));
  table.rows = {{Value::Integer(ready), Value::TextOrNull(context.ending)}};
  // It must not change which of the rows that it is joined with is the last.
  table.activity = {{INT64_MIN, 1}};
  table.shown = 1;
  return OkStatus();
}

std::vector<Column> StandstillColumns() {
  return {{"since", "Since", {Kind::kTimestamp}, "Since"},
          {"until", "Until", {Kind::kTimestamp}, "Until"},
          {"length", "Length", {Kind::kDuration}, "Length"}};
}

Status ConvertStandstills(Table& table, const TableContext& context, const Budget& budget) {
  constexpr int64_t kShortest = 4 * kNanosInSecond;
  struct Pulse {
    int64_t last = 0;
    // Of the gaps up to now, as settings can lengthen the period.
    int64_t prompt = 0;
    int64_t late = 0;
    int64_t paused = 0;
  };
  std::map<int64_t, Pulse> by_jvm;
  Table found;
  found.InheritFrom(table);
  for (const std::vector<Value>& row : table.rows) {
    RETURN_IF_ERROR(budget.Check());
    const int64_t time = row[1].integer();
    Pulse& pulse = by_jvm.try_emplace(row[0].integer(), Pulse{time}).first->second;
    if (row[2].integer() > 0) {
      pulse.paused = SaturatingAdd(pulse.paused, row[2].integer());
      continue;
    }
    const int64_t since = std::exchange(pulse.last, time);
    const int64_t length = Distance(time, since);
    const auto gap =
        std::ranges::upper_bound(context.gaps, since, {}, [](auto one) { return one.second; });
    if (length >= kShortest && pulse.prompt > pulse.late && pulse.paused < length / 3 &&
        (gap == context.gaps.end() || gap->first >= time)) {
      found.rows.push_back({Value::Integer(since), Value::Integer(time), Value::Integer(length)});
      found.activity.push_back({time, 1});
    }
    if (length < kNanosInSecond / 2) continue;
    ++(length < kShortest / 2 ? pulse.prompt : pulse.late);
    pulse.paused = 0;
  }
  found.shown = found.rows.size();
  table = std::move(found);
  return OkStatus();
}

}  // namespace jfrview
