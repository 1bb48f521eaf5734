#include "query/tables/table_source.h"

#include "query/tables/deadlock_table.h"
#include "query/tables/exception_count_table.h"
#include "query/tables/life_tables.h"
#include "query/tables/series_tables.h"

namespace jfrview {

namespace {

Status TakeRows(Table& table, const TableContext& context, const Budget& /*budget*/) {
  table = context.table;
  return OkStatus();
}

StatusOr<std::vector<Column>> SameColumns(const std::vector<Column>& input) { return input; }

// For a table that takes the window of the JVM's own chunks, and adds the agent's samples to it.
constexpr std::string_view kBesideRecording = "SELECT 1 FROM jdk.CPULoad WHERE FALSE";

constexpr TableSource OfThreads(
    std::string_view name, std::vector<Column> (*columns)(), ThreadTable table,
    std::string_view input = "SELECT 1 FROM jfrview.ThreadRound WHERE FALSE") {
  return {name, input, columns, TakeRows, false, false, true, table};
}

}  // namespace

std::span<const TableSource> TableSources() {
  static constexpr TableSource kSources[] = {
      {"DEADLOCKS", kDeadlockReports, DeadlockColumns, ConvertDeadlocks, false, true, true},
      {"EXCEPTION_COUNTS", kExceptionCounters, ExceptionCountColumns, ConvertExceptionCounts, true},
      {"JVM_LIFE", kLoadedClasses, LifeColumns, ConvertLife},
      {"STANDSTILLS", kSignsOfLife, StandstillColumns, ConvertStandstills},
      {.name = "EPISODES",
       .convert = ConvertEpisodes,
       .columns_for = EpisodeColumns,
       .most_durations = 2},
      {.name = "RISES", .convert = ConvertRises, .columns_for = RiseColumns},
      {.name = "CHANGES", .convert = ConvertChanges, .columns_for = ChangeColumns},
      {.name = "BASELINE", .convert = TakeRows, .is_baseline = true, .columns_for = SameColumns},
      {.name = "HISTORY", .convert = TakeRows, .is_history = true, .columns_for = SameColumns},
      OfThreads("THREAD_CPU", ThreadCpuColumns, ThreadTable::kThreadCpu, kBesideRecording),
      OfThreads("PROCESS", ProcessColumns, ThreadTable::kProcess, kBesideRecording),
      OfThreads("HOLDUPS", HoldupColumns, ThreadTable::kHoldups, kBesideRecording),
      OfThreads("THREADS", ThreadsColumns, ThreadTable::kThreads),
      OfThreads("BLOCKERS", BlockersColumns, ThreadTable::kBlockers),
      OfThreads("THREAD_TIME", ThreadTimeColumns, ThreadTable::kThreadTime),
      OfThreads("LOCK_WAITS", WaitsColumns, ThreadTable::kLockWaits,
                "SELECT 1 FROM jdk.JavaMonitorEnter | jdk.ThreadPark WHERE FALSE"),
      OfThreads("IO_WAITS", WaitsColumns, ThreadTable::kIoWaits,
                "SELECT 1 FROM jdk.SocketRead | jdk.SocketWrite | jdk.FileRead | jdk.FileWrite | "
                "jdk.FileForce WHERE FALSE")};
  return kSources;
}

}  // namespace jfrview
