#include "tool/pages/chart_marks.h"

#include <algorithm>

#include "base/lists.h"

namespace jfrview {

std::string SvgTimeTicks(const TimeAxis& axis) {
  std::string svg;
  for (const Tick& tick : axis.Ticks()) {
    svg += fmt::format(R"(<line class="grid" x1="{0:.2f}%" x2="{0:.2f}%" y1="100%" y2="104%"/>)"
                       R"(<text class="time" x="{0:.2f}%" y="100%" dy="18">{1}</text>)",
                       tick.place, tick.label);
  }
  return svg;
}

std::string SvgGaps(const Window& window, const TimeAxis& axis) {
  // Hundreds of narrower ones could not be seen, and would only add to the size.
  constexpr double kNarrowest = 0.05;
  std::string svg;
  for (const auto& [from, to] : window.gaps) {
    const double left = axis.PlaceOf(absl::FromUnixNanos(from));
    const double width = axis.PlaceOf(absl::FromUnixNanos(to)) - left;
    if (width >= kNarrowest)
      svg += fmt::format(R"(<rect class="gap" x="{:.2f}%" width="{:.2f}%" height="100%"/>)", left,
                         width);
  }
  return svg;
}

std::string SvgOnsets(std::span<const Finding> findings, std::string_view chart,
                      const TimeAxis& axis) {
  // The room for one number. Those that are closer stand below each other, each on its own line.
  constexpr double kRoom = 6;
  constexpr size_t kMostOnsets = 12;
  constexpr int kRowHeight = 13;
  std::vector<std::pair<double, size_t>> onsets;
  for (size_t i = 0; i < findings.size() && onsets.size() < kMostOnsets; ++i) {
    if (!findings[i].since || !IsIn(findings[i].charts, chart)) continue;
    const absl::Time since = absl::FromUnixNanos(*findings[i].since);
    // A mark at the edge would be the wrong time for what began before the window.
    if (axis.StepAt(since) >= 0) onsets.emplace_back(axis.PlaceOf(since), i);
  }
  std::ranges::sort(onsets);
  std::string lines;
  std::string numbers;
  // The place of the last number in each row.
  std::vector<double> rows;
  for (const auto& [place, index] : onsets) {
    auto row =
        std::ranges::find_if(rows, [left = place - kRoom](double last) { return last < left; });
    if (row == rows.end()) row = rows.emplace(row);
    *row = place;
    const std::string_view severity = NameOf(findings[index].severity);
    lines +=
        fmt::format(R"(<line class="onset {0}" x1="{1:.2f}%" x2="{1:.2f}%" y1="-4" y2="100%"/>)",
                    severity, place);
    numbers += fmt::format(R"(<text class="onset-number {}" x="{:.2f}%" y="{}">{}</text>)",
                           severity, place, kRowHeight * (row - rows.begin()) - 7, index + 1);
  }
  return lines + numbers;
}

std::string SvgSteps(const TimeAxis& axis, absl::FunctionRef<std::string(size_t step)> label_of) {
  const double width = 100.0 / static_cast<double>(axis.steps());
  std::string svg;
  for (int64_t step = 0; step < axis.steps(); ++step) {
    svg += fmt::format(
        R"(<rect class="step" x="{:.2f}%" width="{:.2f}%" height="100%"><title>{}: {}</title></rect>)",
        static_cast<double>(step) * width, width, axis.FormatStep(step), label_of(step));
  }
  return svg;
}

}  // namespace jfrview
