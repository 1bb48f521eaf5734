#include "tool/watch/watch_topic.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "query/values/call_path.h"
#include "views/result/row_text.h"
#include "views/triage/next_command.h"

namespace jfrview {
namespace {

// The events behind a view's rows.
struct EventsOfView {
  std::string_view view;
  std::string_view from;
  std::string_view weight;
  // Columns, each with "=" and its expression unless that is its name.
  std::string_view keys;
  std::string_view condition = "TRUE";
};

constexpr std::string_view kAllocations = "ALLOCATION_SAMPLES()";
constexpr std::string_view kExceptions = "EXCEPTION_SAMPLES()";

constexpr EventsOfView kEventsOfViews[] = {
    {"threads", "THREADS()", "weight", "state pool site waitingFor call"},
    {"time-by-site", "THREAD_TIME()", "duration", "site", "state != 'idle'"},
    {"time-by-entry", "THREAD_TIME()", "duration", "entry", "state != 'idle'"},
    {"blocked-by-site", "LOCK_WAITS()", "duration", "site class"},
    {"slow-io", "IO_WAITS()", "duration", "site"},
    {"contention-by-site", "jdk.JavaMonitorEnter", "duration", "site=TOP_FRAME(stackTrace)"},
    {"contention-by-class", "jdk.JavaMonitorEnter", "duration", "class=monitorClass"},
    {"contention-by-thread", "jdk.JavaMonitorEnter", "duration", "thread=eventThread"},
    {"allocating-methods", kAllocations, "weight", "site=OWN_FRAME(stackTrace)"},
    {"allocation-by-site", kAllocations, "weight", "method=stackTrace.topVisibleFrame"},
    {"allocation-by-class", kAllocations, "weight", "class"},
    {"allocation-by-thread", kAllocations, "weight", "thread"},
    {"heap-growth-by-site", kAllocations, "weight", "site=OWN_FRAME(stackTrace)"},
    {"throwing-methods", kExceptions, "weight", "site=stackTrace.ownNotInitFrame"},
    {"exception-by-site", kExceptions, "weight", "method=stackTrace.topNotInitFrame"},
    {"exception-by-type", kExceptions, "weight", "class"},
    {"errors-by-site", "jdk.JavaErrorThrow", "1",
     "site=stackTrace.ownNotInitFrame class=thrownClass"},
    {"thread-cpu-load", "CPU_SAMPLES()", "weight", "thread"}};

// The views of CPU samples, and the column with the method whose callers come next.
constexpr std::pair<std::string_view, std::string_view> kMethodColumns[] = {
    {"hot-methods", "method"},
    {"hot-application-methods", "method"},
    {"hot-lines", "method"},
    {"hot-methods-by-thread", "method"},
    {"hot-methods-total", "method"},
    {"callers", "caller"},
    {"callees", "callee"}};

std::string SqlText(std::string_view text) {
  return fmt::format("'{}'", absl::StrReplaceAll(text, {{"'", "''"}}));
}

std::string Equals(std::string_view expression, const Value& value) {
  if (value.is_null()) return fmt::format("{} IS NULL", expression);
  return fmt::format("{} = {}", expression, SqlText(value.text()));
}

std::string OnPath(const Value& path) {
  constexpr size_t kMostMethods = 30;
  std::string condition = fmt::format("COALESCE(LENGTH(path), 0) = {}", path.items().size());
  for (size_t i = 0; i < std::min(path.items().size(), kMostMethods); ++i)
    condition += fmt::format(" AND HAS_FRAME(stackTrace, {})", SqlText(path.items()[i].text()));
  return condition;
}

// A row of slow-io has a file, a host with its port, or a host with its many high ports.
std::string WithTarget(const Value& target) {
  if (target.is_null()) return "file IS NULL AND host IS NULL";
  return fmt::format(
      "{} IN (file, host, host || ':' || port, CASE WHEN port >= 32768 THEN host || ':*' END)",
      SqlText(target.text()));
}

Topic StacksOf(const EventsOfView& source, std::span<const std::string> conditions,
               std::string_view what) {
  return {.view = "stacks",
          .sql = fmt::format(
              "SELECT stackTrace, SUM({0}), SHARE(SUM({0})) FROM {1} WHERE {2} AND {3} "
              "GROUP BY 1 ORDER BY 2 DESC",
              source.weight, source.from, source.condition, absl::StrJoin(conditions, " AND ")),
          .heading = {fmt::format("The stacks of: {}", what)}};
}

std::optional<Topic> TopicOfWait(const RowText& row, std::string_view role) {
  const auto get = [&](std::string_view ending) {
    return row.Get(fmt::format("{}{}", role, ending)).first;
  };
  if (get("State").is_null()) return std::nullopt;
  std::vector conditions = {
      fmt::format("({} OR {})", Equals("thread", get("")), Equals("pool", get(""))),
      Equals("state", get("State"))};
  if (const Value path = get("Path"); !path.items().empty())
    AddAll(conditions, std::array{OnPath(path), Equals("call", get("Call"))});
  return StacksOf(kEventsOfViews[0], conditions, get("").text());
}

}  // namespace

std::optional<Topic> TopicOfRow(const Sheet& sheet, size_t place, bool is_holder) {
  const absl::TimeZone zone;
  const RowText row{sheet, place, zone};
  if (sheet.is_wait_tree) return TopicOfWait(row, is_holder ? "holder" : "waiter");
  for (const auto& [view, column] : kMethodColumns) {
    const Value method = row.Get(column).first;
    if (sheet.name != view || method.is_null()) continue;
    Topic topic{.view = "callers", .options = {{"stack", GlobFor(method.text())}}};
    if (const Value thread = row.Get("thread").first; !thread.is_null())
      topic.options.emplace_back("thread", GlobFor(thread.text()));
    return topic;
  }
  const auto* source = std::ranges::find(kEventsOfViews, sheet.name, &EventsOfView::view);
  // Idle threads are summed without their places.
  if (source == std::end(kEventsOfViews) || row.Get("state").first.text() == "idle")
    return std::nullopt;
  std::vector<std::string> conditions;
  std::vector<std::string> names;
  if (sheet.name == "threads") conditions.push_back(OnPath(row.Get("path").first));
  if (const Value target = row.Get("target").first; sheet.name == "slow-io") {
    conditions.push_back(WithTarget(target));
    if (!target.is_null()) names.emplace_back(target.text());
  }
  for (const std::string_view key : absl::StrSplit(source->keys, ' ')) {
    const std::string_view column = key.substr(0, key.find('='));
    // A view of the user's own can have the name and not the columns.
    if (std::ranges::count(sheet.table.columns, column, &Column::name) == 0) return std::nullopt;
    const Value value = row.Get(column).first;
    conditions.push_back(Equals(key.substr(key.find('=') + 1), value));
    if (!value.is_null() && column != "call") names.emplace_back(value.text());
  }
  return StacksOf(*source, conditions, absl::StrJoin(names, ", "));
}

Topic TopicOfFinding(const Finding& finding) {
  Topic topic{.view = finding.next_view,
              .options = finding.next_options,
              .span = finding.next_window,
              .heading = {fmt::format("{}. {}", finding.title, finding.evidence)}};
  if (!finding.responsible.empty()) topic.heading.push_back("Who: " + finding.responsible);
  if (!finding.path.is_null())
    topic.heading.push_back("Path: " + FormatPath(finding.path, finding.call));
  // A table would run the lines of a dump together.
  if (topic.view == "ThreadDump") topic.view = "blockers";
  if (topic.view.empty()) topic.view = "threads";
  return topic;
}

}  // namespace jfrview
