// The stacks of a profile as a page holds them, and how they are coarsened to fit.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tool/pages/chart_axes.h"
#include "views/result/profile.h"

namespace jfrview {

// A slot is a step of the axis, or one of the two that follow those: what is in no step, and what
// is compared with.
struct SlotWeight {
  uint32_t slot;
  Observation seen;
};

struct PageStacks {
  // Two further names, whose codes follow those of the profile.
  static constexpr std::string_view kExtraNames[] = {"[narrow frames]", "[others]"};

  struct Stack {
    // In the profile, or else in `own_frames`.
    std::span<const uint32_t> frames;
    // In the order of their slots.
    std::vector<SlotWeight> weights;
  };

  // Borrows the profile. Without an axis there are no steps.
  static PageStacks Of(const Profile& profile, const TimeAxis* axis);

  // Keeps at most so many of the heaviest frames of the tree, and of the heaviest names. Any other
  // stack keeps its start and its top frame, with "[narrow frames]" between them. The frames that
  // stay keep their weights.
  PageStacks Coarsened(size_t most_frames, size_t most_names) const;

  size_t names = 0;
  bool is_table = false;
  // In the order of their frames.
  std::vector<Stack> stacks;
  // For a name, as the one frame: the weights of the stacks that have lost it. With these, the
  // share of the stacks that have a method is still exact.
  std::vector<Stack> lost;
  bool has_lost_names = false;
  std::vector<std::vector<uint32_t>> own_frames;
};

// How many of its first frames a stack has in common with the one before it.
size_t SharedFrames(const std::vector<PageStacks::Stack>& stacks, size_t place);

}  // namespace jfrview
