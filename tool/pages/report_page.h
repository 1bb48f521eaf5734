#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tool/pages/report_part.h"

namespace jfrview {

inline constexpr size_t kMostReportParts = 6;

// One HTML file that loads nothing. `source` says what was read. The page shows one part at a time.
// `incidents` is empty unless the source has a store.
std::string RenderReportPage(std::span<const ReportPart> parts, const Sheet& incidents,
                             std::string_view source);

}  // namespace jfrview
