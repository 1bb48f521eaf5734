#include "query/holdups/stopped_work.h"

#include "query/holdups/excess.h"

namespace jfrview {

std::vector<StoppedWork> FindStoppedWork(const AllWaits& history) {
  constexpr int kShortestWork = 12;
  // In cores: about one wake-up a second.
  constexpr double kNextToNothing = 0.0002;
  std::vector<StoppedWork> found;
  if (!history.is_from_agent || history.rounds.empty()) return found;
  const auto start = static_cast<int>(history.seconds.At(history.rounds.front()));
  const auto end = static_cast<int>(history.seconds.At(history.rounds.back()));
  for (const auto& [name, pool] : history.pools) {
    if (pool.places.empty() || name == "main") continue;
    std::vector<double> cpu = pool.cpu.BySecond(end);
    int stopped = end;
    while (stopped > 0 && cpu[stopped - 1] < kNextToNothing) --stopped;
    const auto began = static_cast<int>(
        std::ranges::find_if(cpu, [](double one) { return one > 0; }) - cpu.begin());
    if (end - stopped < kStuckAfter || stopped - began < kShortestWork) continue;
    cpu.resize(stopped);
    std::ranges::reverse(cpu);
    if (!WasWorking(std::span(cpu).first(stopped - began))) continue;
    const auto main = std::ranges::max_element(
        pool.places, {}, [&](const auto& one) { return one.second.time.Sum(began, stopped); });
    std::vector<double> others = history.cpu.BySecond(end);
    std::ranges::reverse(others);
    const bool has_died =
        pool.threads.Sum(end - 1, end) == 0 && pool.threads.Sum(stopped - 3, stopped - 2) < 1.5 &&
        began < start + kShortestWork && pool.resting.total() >= 0.2 * pool.threads.total() &&
        WasWorking(std::span(others).first(end - stopped));
    found.push_back({name, &main->second, began, stopped, has_died});
  }
  return found;
}

}  // namespace jfrview
