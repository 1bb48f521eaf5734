// Choosing the part of a recording that a request is about.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "parser/format/time_range.h"
#include "parser/recording/recording.h"

namespace jfrview {

// Times are nanoseconds since 1970; 0 is no limit.
struct WindowLimits {
  int64_t max_age = 0;
  uint64_t max_size = 0;
  // What max_age counts back from; the end of the data if unset.
  std::optional<int64_t> now;
  // The window ends just before `to`, so that two that meet share no event. With `to`, max_age
  // counts back from that.
  std::optional<int64_t> from;
  std::optional<int64_t> to;
};

struct Window {
  // The length of its span, less the gaps.
  double SecondsCovered() const;

  // Indices into the recording's chunks, oldest first. Empty if all data is outside the window.
  std::vector<size_t> chunks;
  TimeRange events;
  // The span that the chosen data really covers, and the holes in it.
  int64_t start = 0;
  int64_t end = 0;
  std::vector<TimeSpan> gaps;
  // max_size left out chunks that max_age would have let in.
  bool cut_by_size = false;
};

// Times cut by event. max_size cuts by chunk: from the newest back, the finished chunk that
// passes it is the last one taken. `chunks` is oldest first.
Window ChooseWindow(std::span<const ChunkLocation> chunks, const WindowLimits& limits);

// The window's chunks in the order in which they were found.
std::vector<size_t> InStoredOrder(std::span<const ChunkLocation> chunks, const Window& window);

// The stretches of time that have data, oldest first.
std::vector<TimeSpan> CoverageOf(std::span<const ChunkLocation> chunks);

// The end of the newest data.
int64_t EndOfData(std::span<const ChunkLocation> chunks);

// Whether no time is missing between two chunks.
bool Adjoins(int64_t end, int64_t next_start);

}  // namespace jfrview
