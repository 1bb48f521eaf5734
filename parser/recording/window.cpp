#include "parser/recording/window.h"

#include <algorithm>

#include "base/lists.h"
#include "base/saturating.h"

namespace jfrview {

namespace {

std::vector<TimeSpan> Merged(std::vector<TimeSpan> spans) {
  std::ranges::sort(spans);
  std::vector<TimeSpan> merged;
  for (const auto& [start, end] : spans) {
    if (merged.empty() || !Adjoins(merged.back().second, start)) merged.emplace_back(start, end);
    merged.back().second = std::max(merged.back().second, end);
  }
  return merged;
}

}  // namespace

int64_t EndOfData(std::span<const ChunkLocation> chunks) {
  int64_t end = INT64_MIN;
  for (const ChunkLocation& chunk : chunks) end = std::max(end, chunk.end());
  return end;
}

bool Adjoins(int64_t end, int64_t next_start) {
  // HotSpot's chunks meet exactly; other writers take a moment between two.
  constexpr int64_t kTolerance = 100'000'000;
  return next_start <= SaturatingAdd(end, kTolerance);
}

std::vector<TimeSpan> CoverageOf(std::span<const ChunkLocation> chunks) {
  std::vector<TimeSpan> spans;
  for (const ChunkLocation& chunk : chunks) AddAll(spans, chunk.Spans());
  return Merged(std::move(spans));
}

Window ChooseWindow(std::span<const ChunkLocation> chunks, const WindowLimits& limits) {
  Window window;
  const int64_t to = limits.to.value_or(INT64_MAX);
  TimeRange& range = window.events = {limits.from.value_or(INT64_MIN),
                                      limits.to ? SaturatingSubtract(to, 1) : INT64_MAX};
  if (limits.max_age != 0) {
    // A JVM's clock can be ahead of ours.
    const int64_t now = std::max(limits.now.value_or(INT64_MIN), EndOfData(chunks));
    range.earliest = SaturatingSubtract(limits.to.value_or(now), limits.max_age);
  }
  std::vector<TimeSpan> spans;
  uint64_t size = 0;
  bool full = false;
  for (size_t i = chunks.size(); i-- > 0;) {
    std::vector<TimeSpan> inside = chunks[i].Spans();
    std::erase_if(inside, [&](const TimeSpan& span) {
      const int64_t last = std::max(span.first, SaturatingSubtract(span.second, 1));
      return std::max(span.first, range.earliest) > std::min(last, range.latest);
    });
    if (inside.empty()) continue;
    if (full) {
      window.cut_by_size = true;
      break;
    }
    window.chunks.push_back(i);
    AddAll(spans, inside);
    size += chunks[i].header.size;
    full = limits.max_size != 0 && size > limits.max_size && chunks[i].header.finished;
  }
  if (window.chunks.empty()) return window;
  std::reverse(window.chunks.begin(), window.chunks.end());

  spans = Merged(std::move(spans));
  window.start = std::max(range.earliest, spans.front().first);
  window.end = std::min(to, spans.back().second);
  if (window.cut_by_size) range.earliest = window.start;
  for (size_t i = 1; i < spans.size(); ++i)
    window.gaps.emplace_back(spans[i - 1].second, spans[i].first);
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
