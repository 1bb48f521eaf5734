#pragma once

#include <string>

#include <absl/time/time.h>

#include "views/result/sheet.h"

namespace jfrview {

// A card with a sheet that is not empty and its notes. It says if rows are left out.
std::string RenderHtmlTable(const Sheet& sheet, const absl::TimeZone& zone);

}  // namespace jfrview
