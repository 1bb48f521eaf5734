#pragma once

#include <span>
#include <vector>

#include "base/status.h"
#include "parser/recording/scan.h"
#include "query/cache/result_cache.h"
#include "query/plan/plan.h"
#include "query/values/table.h"

namespace jfrview {

// Runs plans, made from this scan's metadata, in one pass over its chunks. Gives a table for each.
// `cache` may be null.
StatusOr<std::vector<Table>> Execute(std::span<const Plan* const> plans, Scan& scan,
                                     const Decoding& decoding, ResultCache* cache);

}  // namespace jfrview
