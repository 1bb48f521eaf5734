// Places are percentages, so that a chart fits any width with no script and its text keeps its
// size.
#include "tool/pages/time_charts.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "tool/pages/chart_marks.h"
#include "tool/pages/html.h"

namespace jfrview {
namespace {

// One column of the timeline.
class TimeChart {
 public:
  TimeChart(const Sheet& sheet, size_t column, const TimeAxis& times, const absl::TimeZone& zone)
      : sheet_(sheet), column_(column), times_(times), zone_(zone), values_(times.steps()) {
    if (sheet.table.columns[column].type.is_textual()) return;
    for (const std::vector<Value>& row : std::span(sheet.table.rows).first(sheet.table.shown)) {
      const int64_t step = times.StepAt(absl::FromUnixNanos(row.front().integer()));
      if (step >= 0 && step < times.steps()) Put(row[column], values_[step]);
    }
  }

  bool empty() const { return std::ranges::all_of(values_, &Value::is_null); }

  // `overlay` is drawn over the data.
  std::string Html(std::string_view overlay) const {
    const Column& column = sheet_.table.columns[column_];
    const Value& peak = *std::ranges::max_element(
        values_, [](const Value& a, const Value& b) { return Compare(a, b) < 0; });
    const AmountAxis amounts(
        peak.real(), column.type,
        !is_sum() && !peak.is_integer() && column.type == ValueType{Kind::kNumber});
    const std::string per =
        is_sum() ? " <small>per " + FormatRoundStep() + "</small>" : std::string();
    return fmt::format(
        R"(<figure class="card chart" id="chart-{0}"><figcaption><h3>{1}{2}</h3>)"
        R"(<output>peak {3}</output></figcaption><svg role="img" tabindex="0" aria-label="{1} over time">)"
        "{4}{5}{6}{7}</svg></figure>\n",
        HtmlText(column.name), HtmlText(column.label), per, LabelOf(peak), Axes(amounts),
        is_sum() ? Bars(amounts) : Line(amounts), overlay,
        SvgSteps(times_, [&](size_t step) { return LabelOf(values_[step]); }));
  }

 private:
  bool is_sum() const { return sheet_.table.columns[column_].role == Column::Role::kAmount; }

  // What ends exactly with the window has a row of its own, which joins the last step.
  void Put(const Value& value, Value& place) const {
    if (place.is_null()) {
      place = value;
    } else if (is_sum()) {
      place = Value::Real(place.real() + value.real());
    }
  }

  std::string FormatRoundStep() const {
    const int64_t seconds = absl::ToInt64Seconds(times_.step());
    if (seconds % 3600 == 0) return fmt::format("{} h", seconds / 3600);
    return seconds % 60 == 0 ? fmt::format("{} min", seconds / 60) : fmt::format("{} s", seconds);
  }

  std::string LabelOf(const Value& value) const {
    return value.is_null() ? "no data" : HtmlText(sheet_.CellText(column_, value, zone_));
  }

  double step_width() const { return 100.0 / static_cast<double>(values_.size()); }
  double LeftOf(size_t step) const { return static_cast<double>(step) * step_width(); }

  std::string Axes(const AmountAxis& amounts) const {
    std::string svg;
    for (const Tick& tick : amounts.Ticks()) {
      svg += fmt::format(R"(<line class="grid" x2="100%" y1="{0:.2f}%" y2="{0:.2f}%"/>)"
                         R"(<text class="amount" x="-8" y="{0:.2f}%" dy="4">{1}</text>)",
                         tick.place, HtmlText(tick.label));
    }
    return svg + SvgTimeTicks(times_);
  }

  std::string Bars(const AmountAxis& amounts) const {
    std::string svg;
    for (size_t step = 0; step < values_.size(); ++step) {
      if (values_[step].real() <= 0) continue;
      // The least amount still differs from none.
      const double top = std::min(amounts.PlaceOf(values_[step].real()), 99.0);
      svg += fmt::format(
          R"(<rect class="column" x="{:.2f}%" width="{:.2f}%" y="{:.2f}%" height="{:.2f}%"/>)",
          LeftOf(step) + 0.12 * step_width(), 0.76 * step_width(), top, 100 - top);
    }
    return svg;
  }

  // It joins only neighbours, so a step with no data stays open.
  std::string Line(const AmountAxis& amounts) const {
    const auto x = [&](size_t step) { return LeftOf(step) + step_width() / 2; };
    const auto y = [&](size_t step) { return amounts.PlaceOf(values_[step].real()); };
    std::string svg;
    for (size_t step = 0; step < values_.size(); ++step) {
      if (values_[step].is_null()) continue;
      svg += fmt::format(R"(<circle cx="{:.2f}%" cy="{:.2f}%" r="2.2"/>)", x(step), y(step));
      if (step == 0 || values_[step - 1].is_null()) continue;
      svg += fmt::format(
          R"(<line class="trend" x1="{:.2f}%" y1="{:.2f}%" x2="{:.2f}%" y2="{:.2f}%"/>)",
          x(step - 1), y(step - 1), x(step), y(step));
    }
    return svg;
  }

  const Sheet& sheet_;
  size_t column_;
  const TimeAxis& times_;
  const absl::TimeZone& zone_;
  // For each step. Null where there is no data.
  std::vector<Value> values_;
};

}  // namespace

TimeCharts RenderTimeCharts(const Sheet& timeline, const Window& window,
                            std::span<const Finding> findings, const absl::TimeZone& zone) {
  // A timeline of the user's own can have any number of columns.
  constexpr size_t kMostCharts = 16;
  const TimeAxis axis(window, zone);
  const std::string gaps = SvgGaps(window, axis);
  TimeCharts charts;
  bool has_onsets = false;
  std::vector<std::string> without_data;
  std::vector<std::string> key;
  for (size_t place = 1; place < timeline.table.columns.size(); ++place) {
    const Column& column = timeline.table.columns[place];
    const TimeChart chart(timeline, place, axis, zone);
    if (chart.empty()) {
      without_data.push_back(column.label);
    } else if (charts.drawn.size() == kMostCharts) {
      key.emplace_back("Further charts are left out.");
      break;
    } else {
      const std::string onsets = SvgOnsets(findings, column.name, axis);
      has_onsets |= !onsets.empty();
      charts.html += chart.Html(gaps + onsets);
      charts.drawn.push_back({column.name, column.label});
    }
  }
  if (has_onsets) key.emplace_back("A dashed line marks when the finding with that number began.");
  if (!charts.drawn.empty() && !gaps.empty())
    key.emplace_back("A grey band is a gap in the recording.");
  if (!without_data.empty())
    key.push_back(fmt::format("No data for: {}.", absl::StrJoin(without_data, ", ")));
  charts.html =
      fmt::format(R"(<p class="key quiet">{}</p><div class="cards">{}{}</div>)",
                  HtmlText(absl::StrJoin(key, " ")), charts.html, HtmlNotes(timeline.notes));
  return charts;
}

}  // namespace jfrview
