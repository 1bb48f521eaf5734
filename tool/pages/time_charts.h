#pragma once

#include <span>
#include <string>

#include <absl/time/time.h>

#include "parser/recording/window.h"
#include "views/result/sheet.h"
#include "views/result/triage.h"

namespace jfrview {

// An SVG chart for each column of the view `timeline`, its notes, and the names of those with no
// data. Each marks the window's gaps, and with their numbers when the findings began.
std::string RenderTimeCharts(const Sheet& timeline, const Window& window,
                             std::span<const Finding> findings, const absl::TimeZone& zone);

}  // namespace jfrview
