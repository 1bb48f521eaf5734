#include "query/tables/table_source.h"

#include "query/tables/deadlock_table.h"
#include "query/tables/exception_count_table.h"

namespace jfrview {

namespace {

Status TakeRows(Table& table, const TableContext& context, const Budget& /*budget*/) {
  table = context.table;
  return OkStatus();
}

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
