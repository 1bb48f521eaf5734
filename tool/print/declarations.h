// `metadata`: the types of a recording as Java classes, as JDK 25's `jfr metadata` gives them.
#pragma once

#include <string>

#include "parser/recording/scan.h"
#include "query/decode/event_filter.h"

namespace jfrview {

// `scan` is prepared. With a filter, only event types are shown.
StatusOr<std::string> DescribeTypes(Scan& scan, const EventFilter& filter, bool with_ids);

}  // namespace jfrview
