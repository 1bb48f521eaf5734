// The rows of the view `incidents` as text.
#pragma once

#include "views/render/text_table.h"

namespace jfrview {

// No line is cut, since the last is a path to copy.
Status RenderIncidentList(const Sheet& sheet, const absl::TimeZone& zone, std::string& out);

}  // namespace jfrview
