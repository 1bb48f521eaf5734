#include "views/render/sparklines.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include <absl/strings/str_join.h>

#include "base/saturating.h"
#include "base/text.h"

namespace jfrview {
namespace {

constexpr std::string_view kBlocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
constexpr std::string_view kAsciiBlocks[] = {"_", ".", ",", "-", "=", "+", "*", "#"};
constexpr int64_t kMostSteps = 200;

// For each row, how many steps it is after the first. Empty if the rows are no such steps.
std::vector<size_t> PlacesInTime(std::span<const std::vector<Value>> rows) {
  const auto since = [&](size_t row, size_t earlier) {
    return SaturatingSubtract(rows[row].front().integer(), rows[earlier].front().integer());
  };
  int64_t step = INT64_MAX;
  for (size_t row = 1; row < rows.size(); ++row) step = std::min(step, since(row, row - 1));
  if (rows.size() < 2 || step <= 0 || since(rows.size() - 1, 0) / step >= kMostSteps) return {};
  std::vector<size_t> places(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) places[row] = since(row, 0) / step;
  return places;
}

}  // namespace

std::string RenderSparklines(const Sheet& sheet, bool unicode, const absl::TimeZone& zone) {
  const std::vector<Column>& columns = sheet.table.columns;
  const auto rows = std::span(sheet.table.rows).first(sheet.table.shown);
  const std::vector<size_t> places = PlacesInTime(rows);
  if (places.empty()) return "";
  size_t width = 0;
  for (const Column& column : columns) width = std::max(width, TextWidth(Printable(column.label)));
  std::string out = "\n";
  for (size_t i = 1; i < columns.size(); ++i) {
    const std::vector<Value>& peak =
        *std::max_element(rows.begin(), rows.end(),
                          [i](const auto& a, const auto& b) { return Compare(a[i], b[i]) < 0; });
    if (peak[i].is_null() || peak[i].is_object()) continue;
    std::vector<std::string_view> cells(places.back() + 1, " ");
    for (size_t row = 0; row < rows.size(); ++row) {
      if (rows[row][i].is_null()) continue;
      const double share = rows[row][i].real() / peak[i].real();
      const size_t level = share > 0 ? std::lround(std::min(share, 1.0) * 7) : 0;
      cells[places[row]] = (unicode ? kBlocks : kAsciiBlocks)[level];
    }
    out += fmt::format("{:{}}  {}  peak {} at {}\n", Printable(columns[i].label), width,
                       absl::StrJoin(cells, ""), sheet.CellText(i, peak[i], zone),
                       sheet.CellText(0, peak.front(), zone));
  }
  return out;
}

}  // namespace jfrview
