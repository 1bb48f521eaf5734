#pragma once

#include <absl/time/time.h>

#include "parser/recording/scan.h"
#include "parser/recording/source.h"
#include "query/cache/result_cache.h"
#include "query/decode/schema.h"
#include "views/request/request.h"

namespace jfrview {

// One window of one request, all of it borrowed.
struct RunContext {
  const Request& request;
  const Schema& schema;
  Scan& scan;
  const Source& source;
  const absl::TimeZone& zone;
  // May be null.
  ResultCache* cache;
  // As in Resources.
  bool may_spill = false;
  bool needs_order = true;
};

}  // namespace jfrview
