#pragma once

#include <memory>

#include "query/state/states.h"

namespace jfrview {

// They hold all values until there are more than the first number in all groups together. A group
// with more than the second, which take the room of a sketch, then becomes one.
inline constexpr uint64_t kMostExactValues = 1'000'000;
inline constexpr uint64_t kLeastValuesInSketch = 50'000;

std::unique_ptr<States> MakePercentileStates(const Aggregate& aggregate);

}  // namespace jfrview
