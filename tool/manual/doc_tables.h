// The tables of docs/ that come from the definitions of views and rules.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace jfrview {

// Replaces what stands between each <!-- generated: HEADING --> and <!-- end -->. HEADING is one
// of those in `jfrview help view`, or "Rules". Fails if the page has no such place.
StatusOr<std::string> FillDocTables(std::string_view page);

}  // namespace jfrview
