#pragma once

#include <span>
#include <vector>

#include "views/catalog/view_file.h"
#include "views/result/sheet.h"
#include "views/run/run_context.h"

namespace jfrview {

// Runs all views in one pass over the data, and gives a sheet for each.
StatusOr<std::vector<Sheet>> RunViews(std::span<const View* const> views,
                                      const RunContext& context);

}  // namespace jfrview
