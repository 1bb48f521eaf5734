// DEADLOCKS(): a row for each thread dump, check by the agent, or deadlock that Datadog reports.
#pragma once

#include "query/tables/table_source.h"

namespace jfrview {

// A dump can have tens of megabytes, so only its last part is kept.
inline constexpr std::string_view kDeadlockReports =
    "SELECT endTime, TEXT_AFTER(result, 'Found one Java-level deadlock:'), "
    "id, threadName, lockOwnerThreadName, lockName, waitingFrame "
    "FROM jdk.ThreadDump | jfrview.DeadlockCheck | datadog.DeadlockedThread";

std::vector<Column> DeadlockColumns();
Status ConvertDeadlocks(Table& table, const TableContext& context, const Budget& budget);

}  // namespace jfrview
