// What all charts of a report draw besides their data, as SVG.
#pragma once

#include <span>
#include <string>

#include <absl/functional/function_ref.h>

#include "tool/pages/chart_axes.h"
#include "views/result/triage.h"

namespace jfrview {

std::string SvgTimeTicks(const TimeAxis& axis);
std::string SvgGaps(const Window& window, const TimeAxis& axis);

// A numbered line for each finding that concerns the chart of that name.
std::string SvgOnsets(std::span<const Finding> findings, std::string_view chart,
                      const TimeAxis& axis);

// What the pointer and the keys meet. report.js reads their titles. `label_of` gives HTML.
std::string SvgSteps(const TimeAxis& axis, absl::FunctionRef<std::string(size_t step)> label_of);

}  // namespace jfrview
