// EXCEPTION_COUNTS(): by how much the JVM's counter of exceptions rose up to each of its readings.
// Unlike the last reading less the first, these add up over windows.
#pragma once

#include "query/tables/table_source.h"

namespace jfrview {

inline constexpr std::string_view kExceptionCounters =
    "SELECT endTime, jvm, throwables FROM jdk.ExceptionStatistics";

std::vector<Column> ExceptionCountColumns();
Status ConvertExceptionCounts(Table& table, const TableContext& context, const Budget& budget);

}  // namespace jfrview
