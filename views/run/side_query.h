// Queries that a request runs besides its one pass, to learn what its window does not show.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "query/sql/syntax.h"
#include "views/run/run_context.h"

namespace jfrview {

// A table for each, with all its rows. The options `thread` and `stack` do not apply. Data that
// cannot be read gives no rows, since it is the main pass that reports damage.
StatusOr<std::vector<Table>> RunSideQueries(std::span<const Select> queries, Window window,
                                            const RunContext& context);

// For SQL that is built in.
StatusOr<Select> ParseBuiltin(std::string_view sql);

}  // namespace jfrview
