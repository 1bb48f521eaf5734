// The event types of minutes and incidents, which are part of the store's format.
#pragma once

#include <vector>

#include "writer/declarations.h"

namespace jfrview {

// Apart from the ids of the JVM's types and of the thread samples, which share a file with them.
inline constexpr uint64_t kFirstSummaryTypeId = 15'000;

// The type and the field of each of Minute::sites.
inline constexpr std::pair<const char*, const char*> kRankingTypes[] = {
    {"jfrview.HistoryCpu", "samples"},
    {"jfrview.HistoryWaiting", "waited"},
    {"jfrview.HistoryAllocation", "allocated"},
    {"jfrview.HistoryExceptions", "exceptions"}};

std::vector<TypeDeclaration> SummaryTypes();

}  // namespace jfrview
