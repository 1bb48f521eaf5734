#pragma once

#include <string>
#include <string_view>

#include <absl/time/time.h>

#include "tool/pages/report_content.h"

namespace jfrview {

// One HTML file that loads nothing. `source` says what was read.
std::string RenderReportPage(const ReportContent& content, std::string_view source,
                             const absl::TimeZone& zone);

}  // namespace jfrview
