#pragma once

#include <span>
#include <vector>

#include "parser/recording/scan.h"
#include "query/cache/result_cache.h"
#include "query/decode/schema.h"
#include "views/catalog/view_file.h"
#include "views/request/request.h"
#include "views/result/sheet.h"

namespace jfrview {

struct RunContext {
  const Request& request;
  const Schema& schema;
  Scan& scan;
  const absl::TimeZone& zone;
  bool takes_inline_settings;
  // May be null.
  ResultCache* cache;
};

// Runs all views in one pass over the data, and gives a sheet for each.
StatusOr<std::vector<Sheet>> RunViews(std::span<const View* const> views,
                                      const RunContext& context);

}  // namespace jfrview
