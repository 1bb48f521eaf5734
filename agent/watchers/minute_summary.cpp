#include "agent/watchers/minute_summary.h"

#include <cmath>
#include <map>

#include "parser/recording/window.h"
#include "query/values/java_names.h"
#include "views/result/row_text.h"
#include "views/run/reading.h"

namespace jfrview {
namespace {

// The signs, with the columns of kMinuteFields, and then each of Minute::sites.
constexpr std::string_view kMinuteViews = R"(
VIEW signs
SELECT * FROM (
  SELECT AVG(jvmUser + jvmSystem) AS cpu, SUM(duration) FILTER (WHERE eventType LIKE '%.GCPhasePause') AS gcPauses,
         COUNT(*) FILTER (WHERE eventType LIKE '%.GarbageCollection' AND name IN
           ('G1Old', 'G1Full', 'SerialOld', 'ParallelOld', 'ConcurrentMarkSweep', 'Z', 'ZGC Major', 'Shenandoah')) AS oldCollections,
         MAX(heapUsed) FILTER (WHERE when = 'After GC') AS heap, MIN(heapUsed) FILTER (WHERE when = 'After GC') AS lowestHeap,
         MAX(heapSpace.committedSize) AS heapCommitted, MAX(activeCount) AS threads
  FROM jdk.CPULoad | jdk.GCPhasePause | jdk.GCHeapSummary | jdk.GarbageCollection | jdk.JavaThreadStatistics)
JOIN (SELECT LAST(maxSize) AS heapLimit, LAST(jvmStartTime) AS jvmStart FROM jdk.GCHeapConfiguration | jdk.JVMInformation) ON TRUE
JOIN (SELECT SUM(weight) AS allocated FROM ALLOCATION_SAMPLES()) ON TRUE
JOIN (SELECT SUM(duration) AS blocked FROM LOCK_WAITS()) ON TRUE
JOIN (SELECT SUM(duration) AS io FROM IO_WAITS()) ON TRUE
JOIN (SELECT SUM(exceptions) AS exceptions FROM EXCEPTION_COUNTS()) ON TRUE
JOIN (SELECT SUM(cpu) AS cpuTime FROM THREAD_CPU()) ON TRUE
JOIN (SELECT MAX(sockets + files + pipes + otherDescriptors) AS descriptors, MAX(residentSize) AS residentSize FROM PROCESS()) ON TRUE;

VIEW cpu
SELECT OWN_FRAME(stackTrace) AS site, SUM(weight) FROM CPU_SAMPLES() GROUP BY site;

VIEW waiting
SELECT site, SUM(duration) FROM THREAD_TIME() WHERE state NOT IN ('idle', 'running') GROUP BY site;

VIEW allocation
SELECT OWN_FRAME(stackTrace) AS site, SUM(weight) FROM ALLOCATION_SAMPLES() GROUP BY site;

VIEW exceptions
SELECT stackTrace.ownNotInitFrame AS site, COUNT(*) FROM EXCEPTION_SAMPLES() WHERE NOT errorsOnly GROUP BY site
OTHERWISE
SELECT stackTrace.ownNotInitFrame AS site, COUNT(*) FROM ALLOCATION_SAMPLES()
WHERE stackTrace.topFrame.method.name = 'fillInStackTrace' GROUP BY site;
)";

std::vector<Minute::Site> SitesIn(const Table& table) {
  // Two class loaders can each have a method of one name.
  std::map<std::string_view, int64_t> amounts;
  for (const std::vector<Value>& row : std::span(table.rows).first(table.shown))
    amounts[row[0].text()] += row[1].integer();
  std::vector<Minute::Site> sites;
  sites.reserve(amounts.size());
  for (const auto& [name, amount] : amounts)
    sites.push_back({std::string(name), name.empty() ? "" : ShortMethodName(name), amount});
  KeepTopSites(sites);
  return sites;
}

// Few exceptions are events, so the JVM's count is divided as those are.
void ScaleTo(const Value& total, std::vector<Minute::Site>& sites) {
  double samples = 0;
  for (const Minute::Site& site : sites) samples += static_cast<double>(site.amount);
  for (Minute::Site& site : sites)
    site.amount = std::llround(static_cast<double>(site.amount) / samples * total.real());
  std::erase_if(sites, [](const Minute::Site& site) { return site.amount <= 0; });
}

// The first stretch of data from `from` on, up to the end of its minute.
std::optional<TimeSpan> NextMinute(const Recording& recording, int64_t from) {
  // An event can reach the disk a flush after it has ended.
  constexpr int64_t kSettling = 2'000'000'000;
  for (const auto& [start, end] : CoverageOf(recording.chunks)) {
    if (end <= from) continue;
    const int64_t first = std::max(start, from);
    const int64_t last = first - first % kNanosInMinute + kNanosInMinute;
    if (last + kSettling > EndOfData(recording.chunks)) break;
    return TimeSpan(first, std::min(last, end));
  }
  return std::nullopt;
}

}  // namespace

StatusOr<std::optional<Minute>> SummarizeMinute(const Source& source, int64_t from, Budget& budget,
                                                Subject& jvm) {
  const std::optional<TimeSpan> span = NextMinute(source.recording, from);
  if (!span) return std::nullopt;
  NamedQueries named;
  ASSIGN_OR_RETURN(const std::vector<View> views,
                   ParseViewFile("the history", std::string(kMinuteViews), named));
  Question question{
      .request = {.from = TimeOption::At(span->first), .to = TimeOption::At(span->second)}};
  for (const View& view : views) question.views.push_back(&view);
  ASSIGN_OR_RETURN(const Readings readings, ReadSheets(question, source, {budget}));
  const std::vector<Sheet>& sheets = readings.main.sheets;
  const auto sign = [&](std::string_view name) {
    return sheets[0].empty() ? Value() : RowText{sheets[0], 0, source.zone}.Get(name).first;
  };
  Minute minute{span->first, span->second - span->first};
  if (const Value cpu = sign("cpu"); !cpu.is_null()) minute.cpu = cpu.real();
  for (size_t i = 0; i < kMinuteFields.size(); ++i) {
    if (const Value value = sign(kMinuteFields[i]); !value.is_null())
      minute.values[i] = value.integer();
  }
  for (size_t i = 0; i < kRankings; ++i) minute.sites[i] = SitesIn(sheets[i + 1].table);
  ScaleTo(sign("exceptions"), minute.sites.back());
  if (const Value start = sign("jvmStart"); !start.is_null()) jvm.start = start.integer();
  return minute;
}

}  // namespace jfrview
