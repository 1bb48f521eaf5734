#pragma once

#include <string>

#include "query/execute.h"
#include "query/schema.h"

namespace jfrview {

// The `types` view: the short names of the event types and their counts, in two columns.
std::string RenderTypeList(const Schema& schema, const EventCounts& counts);

}  // namespace jfrview
