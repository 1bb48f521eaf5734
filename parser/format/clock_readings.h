// The places in a chunk where its writer has paired the tick counter with the wall clock.
#pragma once

#include <cstdint>
#include <vector>

#include "base/file.h"
#include "parser/format/chunk_header.h"

namespace jfrview {

// A header's clock that is right to within this, in nanoseconds, is left as it is.
inline constexpr int64_t kClockTolerance = 100'000'000;

struct ClockReading {
  int64_t ticks = 0;
  int64_t time = 0;
  // Where a chunk is closed, HotSpot reads the ticks some while after the wall clock.
  bool is_exact = true;
  // The two clocks are known to have kept a steady ratio since the reading before.
  bool is_steady = false;
};

// Those after the chunk's start, oldest first; none unless HotSpot wrote the chunk. The last is for
// its end. If that disagrees with the header's clock, enough flushes come before it to show where
// the clocks part. That takes a few dozen reads for each step of the wall clock.
std::vector<ClockReading> ReadClockReadings(const File& file, uint64_t offset,
                                            const ChunkHeader& header);

}  // namespace jfrview
