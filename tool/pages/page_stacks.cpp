#include "tool/pages/page_stacks.h"

#include <algorithm>
#include <map>

#include <absl/container/flat_hash_map.h>

namespace jfrview {
namespace {

using Stack = PageStacks::Stack;

void AddWeight(const SlotWeight& weight, std::vector<SlotWeight>& all) {
  auto place = std::ranges::lower_bound(all, weight.slot, {}, &SlotWeight::slot);
  if (place == all.end() || place->slot != weight.slot) place = all.insert(place, {weight.slot});
  place->seen.Add(weight.seen);
}

void AddWeights(const Stack& stack, std::vector<SlotWeight>& all) {
  for (const SlotWeight& weight : stack.weights) AddWeight(weight, all);
}

void SortByFrames(std::vector<Stack>& stacks) {
  std::ranges::sort(stacks, std::ranges::lexicographical_compare, &Stack::frames);
}

// Of each stack. All slots count alike, or a quiet span would lose all its detail.
std::vector<double> Importances(const std::vector<Stack>& stacks) {
  std::map<uint32_t, double> totals;
  for (const Stack& stack : stacks) {
    for (const auto& [slot, seen] : stack.weights) totals[slot] += seen.amount;
  }
  std::vector<double> importances;
  importances.reserve(stacks.size());
  for (const Stack& stack : stacks) {
    double& sum = importances.emplace_back();
    for (const auto& [slot, seen] : stack.weights) sum += seen.amount / totals[slot];
  }
  return importances;
}

// At most `count` of the weights exceed it.
double ThresholdFor(std::vector<double> weights, size_t count) {
  if (weights.size() <= count) return -1;
  const auto place = weights.begin() + static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(weights, place, std::greater());
  return *place;
}

// Calls visit(place, path), where `path` numbers the frames of the tree that the stack goes
// through.
template <typename Visit>
void ForEachPath(const std::vector<Stack>& stacks, const Visit& visit) {
  std::vector<size_t> path;
  size_t count = 0;
  for (size_t place = 0; place < stacks.size(); ++place) {
    path.resize(SharedFrames(stacks, place));
    while (path.size() < stacks[place].frames.size()) path.push_back(count++);
    visit(place, path);
  }
}

struct Heaviness {
  explicit Heaviness(const PageStacks& all) : names(all.names) {
    const std::vector<double> importances = Importances(all.stacks);
    std::vector<size_t> last_stack(all.names, SIZE_MAX);
    ForEachPath(all.stacks, [&](size_t place, const std::vector<size_t>& path) {
      frames.resize(std::max(frames.size(), path.back() + 1));
      for (const size_t frame : path) frames[frame] += importances[place];
      for (const uint32_t name : all.stacks[place].frames) {
        if (std::exchange(last_stack[name], place) != place) names[name] += importances[place];
      }
    });
  }

  std::vector<double> names;
  std::vector<double> frames;
};

}  // namespace

size_t SharedFrames(const std::vector<Stack>& stacks, size_t place) {
  if (place == 0) return 0;
  const std::span<const uint32_t> frames = stacks[place].frames;
  return std::ranges::mismatch(frames, stacks[place - 1].frames).in1 - frames.begin();
}

PageStacks PageStacks::Of(const Profile& profile, const TimeAxis* axis) {
  const auto steps = static_cast<uint32_t>(axis != nullptr ? axis->steps() : 0);
  PageStacks all{profile.names.size(), profile.is_table};
  for (const Profile::Stack& given : profile.stacks) {
    Stack stack;
    const auto add = [&](uint32_t slot, const Observation& seen) {
      if (seen.amount > 0 && seen.amount < HUGE_VAL) AddWeight({slot, seen}, stack.weights);
    };
    if (axis == nullptr || !profile.has_steps) add(steps, given.seen[Profile::kAfter]);
    for (size_t i = 0; axis != nullptr && i < given.steps.size(); ++i) {
      const int64_t step = axis->StepAt(absl::FromUnixNanos(given.steps[i].first));
      add(step >= 0 && step < steps ? step : steps, given.steps[i].second);
    }
    add(steps + 1, given.seen[Profile::kBefore]);
    if (stack.weights.empty()) continue;
    stack.frames = given.frames;
    all.stacks.push_back(std::move(stack));
  }
  SortByFrames(all.stacks);
  return all;
}

PageStacks PageStacks::Coarsened(size_t most_frames, size_t most_names) const {
  const Heaviness heaviness(*this);
  const double least_frame = is_table ? -1 : ThresholdFor(heaviness.frames, most_frames);
  const double least_name = ThresholdFor(heaviness.names, most_names);
  const auto keeps = [&](uint32_t name) { return heaviness.names[name] > least_name; };
  const auto narrow = static_cast<uint32_t>(names);
  const uint32_t others = narrow + 1;

  absl::flat_hash_map<std::vector<uint32_t>, std::vector<SlotWeight>> merged;
  std::vector<std::vector<SlotWeight>> losses(names);
  std::vector<size_t> last_stack(names + 2, SIZE_MAX);
  ForEachPath(stacks, [&](size_t place, const std::vector<size_t>& path) {
    const Stack& stack = stacks[place];
    size_t depth = 0;
    while (depth < path.size() && heaviness.frames[path[depth]] > least_frame &&
           keeps(stack.frames[depth]))
      ++depth;
    std::vector<uint32_t> frames(stack.frames.data(), stack.frames.data() + depth);
    if (depth < path.size()) {
      if (!is_table) frames.push_back(narrow);
      frames.push_back(keeps(stack.frames.back()) ? stack.frames.back() : others);
    }
    for (const uint32_t name : frames) last_stack[name] = place;
    for (const uint32_t name : std::span(stack.frames).subspan(depth)) {
      if (keeps(name) && std::exchange(last_stack[name], place) != place)
        AddWeights(stack, losses[name]);
    }
    AddWeights(stack, merged[std::move(frames)]);
  });

  PageStacks coarse{.names = names, .is_table = is_table, .has_lost_names = least_name >= 0};
  for (auto& [frames, weights] : merged)
    coarse.stacks.push_back({coarse.own_frames.emplace_back(frames), std::move(weights)});
  SortByFrames(coarse.stacks);
  for (uint32_t name = 0; name < names; ++name) {
    if (!losses[name].empty())
      coarse.lost.push_back({coarse.own_frames.emplace_back(1, name), std::move(losses[name])});
  }
  return coarse;
}

}  // namespace jfrview
