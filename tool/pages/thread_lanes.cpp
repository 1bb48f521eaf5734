#include "tool/pages/thread_lanes.h"

#include <algorithm>
#include <map>
#include <numeric>

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/text.h"
#include "tool/pages/chart_marks.h"
#include "tool/pages/html.h"

namespace jfrview {
namespace {

constexpr size_t kMostLanes = 10;
// From the bottom of a bar.
constexpr std::array<std::string_view, 7> kLaneStates = {"running", "io",    "lock", "pool",
                                                         "future",  "sleep", "idle"};

// The average number of threads in each state.
using StateCounts = std::array<double, kLaneStates.size()>;

struct PoolLane {
  void Add(const PoolLane& other) {
    for (size_t step = 0; step < steps.size(); ++step)
      std::ranges::transform(steps[step], other.steps[step], steps[step].begin(), std::plus());
  }

  // One that always sleeps is of less interest than one that works at all.
  double Interest() const {
    double sum = 0;
    for (const StateCounts& counts : steps)
      sum += std::accumulate(counts.begin(), counts.end() - 2, 0.01 * counts[counts.size() - 2]);
    return sum;
  }

  std::string name;
  std::vector<StateCounts> steps;
};

std::string FormatThreads(double count) {
  return std::abs(count - std::round(count)) < 0.05 && count > 0.5 ? fmt::format("{:.0f}", count)
                                                                   : fmt::format("{:.1f}", count);
}

// Calls visit(pool, state, step, seconds).
template <typename Visit>
void ForEachState(const Profile& states, const TimeAxis& axis, const Visit& visit) {
  for (const Profile::Stack& stack : states.stacks) {
    const std::string_view name = states.names[stack.frames.front()];
    const size_t space = name.find(' ');
    const auto* state = std::ranges::find(kLaneStates, name.substr(0, space));
    for (const auto& [time, seen] : stack.steps) {
      const absl::Time start = absl::FromUnixNanos(time);
      if (state != kLaneStates.end() && start >= axis.StartOf(0) &&
          start < axis.StartOf(axis.steps()))
        visit(name.substr(space + 1), state - kLaneStates.begin(), axis.StepAt(start),
              seen.amount / 1e9);
    }
  }
}

// The samples start and end at other moments than the recording. Each JVM has one thread of this
// name for all its life, so its time is the time that was sampled.
std::vector<double> SampledSeconds(const Profile& states, const TimeAxis& axis) {
  std::vector<double> all(axis.steps());
  ForEachState(states, axis,
               [&](std::string_view pool, size_t /*state*/, int64_t step, double seconds) {
                 if (pool == "Reference Handler") all[step] += seconds;
               });
  for (int64_t step = 0; step < axis.steps(); ++step)
    all[step] = all[step] > 0 ? std::min(all[step], absl::ToDoubleSeconds(axis.step()))
                              : axis.SecondsIn(step);
  return all;
}

std::vector<PoolLane> LanesOf(const Profile& states, const TimeAxis& axis) {
  const std::vector<double> sampled = SampledSeconds(states, axis);
  std::map<std::string_view, std::vector<StateCounts>> pools;
  ForEachState(states, axis,
               [&](std::string_view pool, size_t state, int64_t step, double seconds) {
                 if (sampled[step] > 0)
                   pools.try_emplace(pool, axis.steps()).first->second[step][state] +=
                       seconds / sampled[step];
               });
  std::vector<PoolLane> lanes;
  lanes.reserve(pools.size());
  for (auto& [name, steps] : pools) lanes.push_back({std::string(name), std::move(steps)});
  StableSortBy(lanes, [](const PoolLane& lane) { return -lane.Interest(); });
  const auto working =
      std::ranges::count_if(lanes, [](const auto& lane) { return lane.Interest() > 0; });
  const size_t own = std::min<size_t>(working, kMostLanes - 1);
  if (lanes.size() <= own + 1) return lanes;
  lanes[own].name = fmt::format("{} other pools", lanes.size() - own);
  for (size_t i = own + 1; i < lanes.size(); ++i) lanes[own].Add(lanes[i]);
  lanes.resize(own + 1);
  return lanes;
}

std::string DescribeCounts(const StateCounts& counts) {
  std::vector<std::string> parts;
  for (size_t state = 0; state < counts.size(); ++state) {
    if (counts[state] >= 0.05)
      parts.push_back(fmt::format("{} {}", FormatThreads(counts[state]), kLaneStates[state]));
  }
  return parts.empty() ? "none" : absl::StrJoin(parts, ", ");
}

std::string HtmlLane(const PoolLane& lane, const TimeAxis& axis, std::string_view overlay) {
  double most = 0;
  for (const StateCounts& counts : lane.steps)
    most = std::max(most, std::accumulate(counts.begin(), counts.end(), 0.0));
  const double width = 100.0 / static_cast<double>(axis.steps());
  std::string bars;
  for (size_t step = 0; step < lane.steps.size(); ++step) {
    double top = 100;
    for (size_t state = 0; state < kLaneStates.size(); ++state) {
      const double height = 100 * lane.steps[step][state] / std::max(most, 1.0);
      top -= height;
      if (height < 0.5) continue;
      bars += fmt::format(
          R"(<rect class="{}" x="{:.2f}%" width="{:.2f}%" y="{:.1f}%" height="{:.1f}%"/>)",
          kLaneStates[state], static_cast<double>(step) * width, 0.94 * width, std::abs(top),
          height);
    }
  }
  return fmt::format(
      R"(<figure class="chart lane"><figcaption><h3>{0}</h3><output>peak {1}</output></figcaption>)"
      R"(<svg role="img" tabindex="0" aria-label="The states of {0} over time">{2}{3}{4}</svg></figure>)"
      "\n",
      HtmlText(Head(lane.name, 200)), FormatThreads(most), bars, overlay,
      SvgSteps(axis, [&](size_t step) { return DescribeCounts(lane.steps[step]); }));
}

}  // namespace

std::string RenderThreadLanes(const Profile& states, const Window& window,
                              std::span<const Finding> findings, const absl::TimeZone& zone) {
  const TimeAxis axis(window, zone);
  const std::vector<PoolLane> lanes = LanesOf(states, axis);
  if (lanes.empty()) return "";
  std::string legend;
  for (const std::string_view state : kLaneStates)
    legend += fmt::format(R"(<span class="{0}">{0}</span>)", state);
  std::string html;
  for (const PoolLane& lane : lanes) {
    html += HtmlLane(lane, axis,
                     SvgGaps(window, axis) +
                         (&lane == &lanes.front() ? SvgOnsets(findings, "threads", axis) : "") +
                         (&lane == &lanes.back() ? SvgTimeTicks(axis) : ""));
  }
  return fmt::format(
      R"(<div class="card lanes" id="chart-threads"><header><h3>Threads by Pool and State</h3>)"
      R"(<span class="states">{}</span></header>{}{}</div>)",
      legend, html, HtmlNotes(states.notes));
}

}  // namespace jfrview
