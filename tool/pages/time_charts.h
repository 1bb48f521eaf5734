// The view `timeline` as one SVG chart for each column.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tool/pages/chart_axes.h"
#include "views/result/sheet.h"
#include "views/result/triage.h"

namespace jfrview {

// Its element has the id "chart-NAME".
struct DrawnChart {
  std::string name;
  std::string label;
};

struct TimeCharts {
  std::string html;
  std::vector<DrawnChart> drawn;
};

// Amounts are bars, and levels are lines.
TimeCharts RenderTimeCharts(const Sheet& timeline, const Window& window,
                            std::span<const Finding> findings, const absl::TimeZone& zone);

}  // namespace jfrview
