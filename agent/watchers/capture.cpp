#include "agent/watchers/capture.h"

#include <algorithm>

namespace jfrview {

std::span<const ChunkLocation> ChunksAround(std::span<const ChunkLocation> chunks, int64_t onset,
                                            int64_t noticed, uint64_t size, uint64_t most) {
  // Triage compares with the two minutes before an onset.
  constexpr int64_t kBefore = 180'000'000'000;
  // A slow leak can have begun days ago.
  constexpr int64_t kLongestOnset = 600'000'000'000;
  if (chunks.empty()) return {};
  // On JDK 8 and 11, and in a sick JVM, the data ends before that time.
  onset = std::max(onset, std::min(noticed, chunks.back().end()) - kLongestOnset);
  size_t first = chunks.size() - 1;
  while (first > 0 && chunks[first].start() >= noticed) --first;
  size_t end = first + 1;
  uint64_t taken = chunks[first].header.size;
  if (taken > most) return {};
  const auto take = [&](const ChunkLocation& chunk) {
    const bool fits = taken + chunk.header.size <= size;
    if (fits) taken += chunk.header.size;
    return fits;
  };
  const auto reach_back = [&](int64_t time) {
    while (first > 0 && chunks[first - 1].end() > time && take(chunks[first - 1])) --first;
  };
  reach_back(onset);
  while (end < chunks.size() && take(chunks[end])) ++end;
  reach_back(onset - kBefore);
  return chunks.subspan(first, end - first);
}

}  // namespace jfrview
