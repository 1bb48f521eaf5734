#include "tool/pages/flame_tree.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <span>

namespace jfrview {
namespace {

// Twice what a JVM can record.
constexpr uint32_t kDeepestNode = 4096;

// It is grown again and again with a higher least width, so it remembers each node's children.
class TreeGrower {
 public:
  TreeGrower(const Profile& profile, bool inverted) : profile_(profile), inverted_(inverted) {
    stacks_.reserve(profile.stacks.size());
    for (uint32_t i = 0; i < profile.stacks.size(); ++i) stacks_.push_back({0, i});
    branches_.push_back({.stacks = stacks_});
  }

  // As the page draws it.
  double WidthOf(const std::array<Observation, 2>& seen) const {
    return seen[0].amount / profile_.seconds[0] + seen[1].amount / profile_.seconds[1];
  }

  // Empty if there are too many nodes.
  std::optional<FlameTree> Grow(size_t most_nodes, double least_width) {
    FlameTree tree;
    if (!GrowBelow(branches_.front(), 0, most_nodes, least_width, tree)) return std::nullopt;
    return tree;
  }

 private:
  static constexpr uint32_t kEnded = UINT32_MAX;

  struct StackAt {
    friend auto operator<=>(const StackAt&, const StackAt&) = default;

    uint32_t frame;
    uint32_t stack;
  };
  struct Branch {
    FlameTree::Node node;
    // Those that go through it.
    std::span<StackAt> stacks;
    bool is_split = false;
    size_t first_child = 0;
    size_t children = 0;
  };

  bool GrowBelow(Branch& parent, uint32_t depth, size_t most_nodes, double least_width,
                 FlameTree& tree) {
    if (!std::exchange(parent.is_split, true)) Split(parent, depth);
    for (size_t i = 0; i < parent.children; ++i) {
      Branch& child = branches_[parent.first_child + i];
      if (WidthOf(child.node.seen) < least_width || depth >= kDeepestNode) {
        tree.is_whole = false;
        continue;
      }
      tree.nodes.push_back(child.node);
      if (tree.nodes.size() > most_nodes ||
          !GrowBelow(child, depth + 1, most_nodes, least_width, tree))
        return false;
    }
    return true;
  }

  void Split(Branch& parent, uint32_t depth) {
    const std::span<StackAt> stacks = parent.stacks;
    for (StackAt& one : stacks) {
      const std::vector<uint32_t>& frames = profile_.stacks[one.stack].frames;
      one.frame =
          frames.size() > depth ? frames[inverted_ ? frames.size() - 1 - depth : depth] : kEnded;
    }
    // Also by place, so that sums do not depend on the sort.
    if (!std::ranges::is_sorted(stacks)) std::ranges::sort(stacks);
    std::vector<Branch> children;
    for (auto at = stacks.begin(); at != stacks.end() && at->frame != kEnded;) {
      const auto first = at;
      FlameTree::Node node{first->frame, depth};
      for (; at != stacks.end() && at->frame == node.name; ++at) {
        for (size_t side = 0; side < 2; ++side)
          node.seen[side].Add(profile_.stacks[at->stack].seen[side]);
      }
      children.push_back({node, {first, at}});
    }
    std::ranges::sort(children, [&](const Branch& a, const Branch& b) {
      const double excess = inverted_ ? WidthOf(a.node.seen) - WidthOf(b.node.seen) : 0;
      return excess != 0 ? excess > 0 : profile_.names[a.node.name] < profile_.names[b.node.name];
    });
    parent.first_child = branches_.size();
    parent.children = children.size();
    for (const Branch& child : children) branches_.push_back(child);
  }

  const Profile& profile_;
  bool inverted_;
  std::vector<StackAt> stacks_;
  std::deque<Branch> branches_;
};

}  // namespace

FlameTree FlameTree::Of(const Profile& profile, bool inverted, size_t most_nodes) {
  TreeGrower grower(profile, inverted);
  double total = 0;
  for (const Profile::Stack& stack : profile.stacks) total += std::abs(grower.WidthOf(stack.seen));
  for (double share = 0;; share = std::max(share * 1.5, 1e-5)) {
    // A total of nothing would never make a node too narrow.
    if (std::optional<FlameTree> tree =
            grower.Grow(most_nodes, share > 1 ? HUGE_VAL : share * total))
      return *std::move(tree);
  }
}

}  // namespace jfrview
