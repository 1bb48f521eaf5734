// Skipping long runs of varints. Stack frames are most of a recording, and nearly all are skipped.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace jfrview {

// Returns the position after `count` varints, or null if they do not end before `end`. Reads
// nothing outside [at, end).
using VarintSkipper = const uint8_t* (*)(const uint8_t* at, const uint8_t* end, uint64_t count);

struct NamedSkipper {
  std::string_view name;
  VarintSkipper skip;
};

// The implementations that this processor can run, the fastest last.
std::span<const NamedSkipper> AvailableSkippers();

}  // namespace jfrview
