#include "parser/recording/window.h"

#include <algorithm>

#include "base/saturating.h"

namespace jfrview {

int64_t EndOfData(std::span<const ChunkLocation> chunks) {
  int64_t end = INT64_MIN;
  for (const ChunkLocation& chunk : chunks) end = std::max(end, chunk.header.end);
  return end;
}

bool Adjoins(int64_t end, int64_t next_start) {
  // HotSpot's chunks meet exactly; other writers take a moment between two.
  constexpr int64_t kTolerance = 100'000'000;
  return next_start <= SaturatingAdd(end, kTolerance);
}

Window ChooseWindow(std::span<const ChunkLocation> chunks, const WindowLimits& limits) {
  Window window;
  TimeRange& range =
      window.events = {limits.from.value_or(INT64_MIN), limits.to.value_or(INT64_MAX)};
  if (limits.max_age != 0) {
    range.earliest = SaturatingSubtract(limits.to.value_or(limits.now.value_or(EndOfData(chunks))),
                                        limits.max_age);
  }
  uint64_t size = 0;
  bool full = false;
  for (size_t i = chunks.size(); i-- > 0;) {
    const ChunkHeader& header = chunks[i].header;
    if (header.end < range.earliest || header.start > range.latest) continue;
    if (full) {
      window.cut_by_size = true;
      break;
    }
    window.chunks.push_back(i);
    size += header.size;
    full = limits.max_size != 0 && size > limits.max_size && header.finished;
  }
  if (window.chunks.empty()) return window;
  std::reverse(window.chunks.begin(), window.chunks.end());

  const size_t oldest = window.chunks.front();
  window.start = std::max(range.earliest, chunks[oldest].header.start);
  if (window.cut_by_size) range.earliest = window.start;
  window.end = window.start;
  for (const size_t i : window.chunks) {
    const ChunkHeader& header = chunks[i].header;
    if (!Adjoins(window.end, header.start)) window.gaps.emplace_back(window.end, header.start);
    window.end = std::max(window.end, header.end);
  }
  window.end = std::min(window.end, range.latest);
  return window;
}

double Window::SecondsCovered() const {
  auto nanos = static_cast<double>(SaturatingSubtract(end, start));
  for (const auto& [from, to] : gaps) nanos -= static_cast<double>(SaturatingSubtract(to, from));
  return nanos / 1e9;
}

std::vector<size_t> InStoredOrder(std::span<const ChunkLocation> chunks, const Window& window) {
  std::vector<size_t> order = window.chunks;
  std::sort(order.begin(), order.end(),
            [&](size_t a, size_t b) { return chunks[a].sequence < chunks[b].sequence; });
  return order;
}

}  // namespace jfrview
