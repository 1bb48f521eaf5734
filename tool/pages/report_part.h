// One window of one source, as the sections of a report.
#pragma once

#include <string>

#include <absl/time/time.h>

#include "tool/pages/report_content.h"

namespace jfrview {

struct ReportPart {
  ReportContent content;
  // For the button that shows it, if a report has several.
  std::string label;
  // As words for a shell, with any options that its commands need.
  std::string source;
  // What it is compared with. Empty if nothing.
  std::string baseline;
  // The same as a word for a shell.
  std::string compare;
  absl::TimeZone zone;
};

// It is coarsened until it takes at most `room` bytes, which is half a MB at least.
std::string RenderReportPart(const ReportPart& part, size_t room);

}  // namespace jfrview
