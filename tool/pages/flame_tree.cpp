#include "tool/pages/flame_tree.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace jfrview {
namespace {

// Twice what a JVM can record.
constexpr uint32_t kDeepestNode = 4096;

class TreeGrower {
 public:
  using Stacks = std::span<const Profile::Stack*>;

  TreeGrower(const Profile& profile, bool inverted, size_t most_nodes, double least_width)
      : profile_(profile),
        inverted_(inverted),
        most_nodes_(most_nodes),
        least_width_(least_width) {}

  // As the page draws it.
  double WidthOf(const std::array<Observation, 2>& seen) const {
    return seen[0].amount / profile_.seconds[0] + seen[1].amount / profile_.seconds[1];
  }

  // False if there are too many nodes. `stacks` are alike up to `depth`.
  bool Grow(Stacks stacks, uint32_t depth, FlameTree& tree) const {
    const auto frame = [&](const Profile::Stack* stack) {
      return stack->frames[inverted_ ? stack->frames.size() - 1 - depth : depth];
    };
    const auto end = std::partition(stacks.begin(), stacks.end(),
                                    [&](auto* stack) { return stack->frames.size() > depth; });
    // Also by place, so that sums do not depend on the sort.
    std::sort(stacks.begin(), end,
              [&](auto* a, auto* b) { return std::pair(frame(a), a) < std::pair(frame(b), b); });
    std::vector<std::pair<FlameTree::Node, Stacks>> children;
    for (auto at = stacks.begin(); at != end;) {
      const auto first = at;
      FlameTree::Node node{frame(*first), depth};
      for (; at != end && frame(*at) == node.name; ++at) {
        for (size_t side = 0; side < 2; ++side) node.seen[side].Add((*at)->seen[side]);
      }
      if (WidthOf(node.seen) >= least_width_ && depth < kDeepestNode) {
        children.emplace_back(node, Stacks(first, at));
      } else {
        tree.is_whole = false;
      }
    }
    std::sort(children.begin(), children.end(), [&](const auto& a, const auto& b) {
      const double excess = inverted_ ? WidthOf(a.first.seen) - WidthOf(b.first.seen) : 0;
      return excess != 0 ? excess > 0 : profile_.names[a.first.name] < profile_.names[b.first.name];
    });
    for (const auto& [node, below] : children) {
      tree.nodes.push_back(node);
      if (tree.nodes.size() > most_nodes_ || !Grow(below, depth + 1, tree)) return false;
    }
    return true;
  }

 private:
  const Profile& profile_;
  bool inverted_;
  size_t most_nodes_;
  double least_width_;
};

}  // namespace

FlameTree FlameTree::Of(const Profile& profile, bool inverted, size_t most_nodes) {
  std::vector<const Profile::Stack*> stacks;
  double total = 0;
  for (const Profile::Stack& stack : profile.stacks) {
    stacks.push_back(&stack);
    total += std::abs(TreeGrower(profile, inverted, 0, 0).WidthOf(stack.seen));
  }
  for (double share = 0;; share = std::max(share * 1.5, 1e-5)) {
    // A total of nothing would never make a node too narrow.
    const double least_width = share > 1 ? HUGE_VAL : share * total;
    if (FlameTree tree;
        TreeGrower(profile, inverted, most_nodes, least_width).Grow(stacks, 0, tree))
      return tree;
  }
}

}  // namespace jfrview
