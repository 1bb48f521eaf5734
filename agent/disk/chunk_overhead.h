// What a chunk holds besides ordinary events, and what that says about who closes chunks.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "parser/recording/recording.h"

namespace jfrview {

// In bytes.
struct ChunkOverhead {
  // Types, constants, and the events that each chunk repeats.
  uint64_t repeated = 0;
  uint64_t old_objects = 0;
  uint64_t thread_dumps = 0;
  uint64_t largest_thread_dump = 0;
};

StatusOr<ChunkOverhead> MeasureOverhead(const ChunkLocation& location);

// Says what is going on if JFR is closing chunks all the time, and they are mostly thread dumps.
// `chunks` are those of the repository, oldest first.
std::optional<std::string> FindRotationLoop(std::span<const ChunkLocation> chunks, absl::Time now);

}  // namespace jfrview
