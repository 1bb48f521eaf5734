#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "views/result/profile.h"

namespace jfrview {

// The stacks of a profile, merged where they start alike.
struct FlameTree {
  struct Node {
    uint32_t name;
    // From 0. A node is below the last one before it of a lesser depth.
    uint32_t depth;
    // Of all stacks that go through it.
    std::array<Observation, 2> seen;
  };

  // From the bottom of the stacks, or if `inverted` from their top. Past `most_nodes`, the
  // narrowest are left out, which changes the weight of no other.
  static FlameTree Of(const Profile& profile, bool inverted, size_t most_nodes);

  // Each before those below it. Siblings go by their names, and in an inverted tree by weight.
  std::vector<Node> nodes;
  bool is_whole = true;
};

}  // namespace jfrview
