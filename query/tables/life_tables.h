// JVM_LIFE() and STANDSTILLS(): when a JVM was starting, stood still, or had died.
#pragma once

#include "query/tables/table_source.h"

namespace jfrview {

inline constexpr std::string_view kLoadedClasses =
    "SELECT time, classes, started FROM (SELECT endTime AS time, loadedClassCount AS classes FROM "
    "jdk.ClassLoadingStatistics) JOIN (SELECT LAST(jvmStartTime) AS started FROM "
    "jdk.JVMInformation) ON TRUE ORDER BY time";
std::vector<Column> LifeColumns();
Status ConvertLife(Table& table, const TableContext& context, const Budget& budget);

// The JVM writes the first three each second. The others are the pauses that it knows of.
inline constexpr std::string_view kSignsOfLife =
    "SELECT jvm, endTime, duration FROM jdk.CPULoad | jdk.JavaThreadStatistics | "
    "jdk.ClassLoadingStatistics | jdk.GCPhasePause | jdk.SafepointBegin | jdk.ExecuteVMOperation";
std::vector<Column> StandstillColumns();
Status ConvertStandstills(Table& table, const TableContext& context, const Budget& budget);

}  // namespace jfrview
