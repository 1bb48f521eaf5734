#pragma once

#include <span>
#include <string>

#include <absl/time/time.h>

#include "views/result/sheet.h"

namespace jfrview {

// Both are for a sheet that is not empty, and have its notes. `more` is HTML for the card's end.
std::string RenderHtmlTable(const Sheet& sheet, const absl::TimeZone& zone,
                            std::string_view more = "");
// Without the card. The rows that name the method `marked` stand out.
std::string HtmlSheetBody(const Sheet& sheet, const absl::TimeZone& zone,
                          std::string_view marked = "");

bool NamesMethod(std::span<const Value> row, std::string_view method);

}  // namespace jfrview
