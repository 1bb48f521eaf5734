#include "query/tables/table_source.h"

#include "query/tables/deadlock_table.h"
#include "query/tables/exception_count_table.h"

namespace jfrview {

std::span<const TableSource> TableSources() {
  static constexpr TableSource kSources[] = {
      {"DEADLOCKS", kDeadlockReports, DeadlockColumns, ConvertDeadlocks, false, true},
      {"EXCEPTION_COUNTS", kExceptionCounters, ExceptionCountColumns, ConvertExceptionCounts,
       true}};
  return kSources;
}

}  // namespace jfrview
