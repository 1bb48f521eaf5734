#pragma once

#include <cstdint>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "base/status.h"
#include "parser/scan.h"
#include "query/plan.h"
#include "query/table.h"

namespace jfrview {

// Runs a plan, made from this scan's metadata, over each chunk, and merges the results.
StatusOr<Table> Execute(const Plan& plan, Scan& scan);

// The number of events in the window, by the name of their type.
using EventCounts = absl::flat_hash_map<std::string, uint64_t>;
StatusOr<EventCounts> CountEvents(Scan& scan);

}  // namespace jfrview
