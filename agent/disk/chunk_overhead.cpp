#include "agent/disk/chunk_overhead.h"

#include <algorithm>

#include "base/units.h"
#include "parser/recording/chunk_loader.h"
#include "query/decode/state_events.h"

namespace jfrview {

StatusOr<ChunkOverhead> MeasureOverhead(const ChunkLocation& location) {
  const Recording recording{{location}};
  Budget budget({.time = absl::Seconds(1)});
  ChunkLoader loader(recording, budget, nullptr);
  ASSIGN_OR_RETURN(const std::unique_ptr<Chunk> chunk, loader.Open(0));
  ChunkOverhead overhead;
  const std::span<const Type> types = chunk->metadata().types();
  std::vector<uint64_t> sizes(types.size());
  const Type* dump = chunk->metadata().FindType("jdk.ThreadDump");
  RETURN_IF_ERROR(chunk->ForEachRecord(ChunkHeader::kSize, budget, [&](const Record& record) {
    if (record.type_id <= Record::kCheckpoint) overhead.repeated += record.size;
    const Type* type = chunk->EventTypeOf(record);
    if (type == nullptr) return;
    sizes[type->index] += record.size;
    if (type == dump)
      overhead.largest_thread_dump = std::max(overhead.largest_thread_dump, record.size);
  }));
  for (const Type& type : types) {
    if (&type == dump) overhead.thread_dumps = sizes[type.index];
    if (type.name == "jdk.OldObjectSample") overhead.old_objects = sizes[type.index];
    if (StateEventOf(type.name) != StateEvent::kNo) overhead.repeated += sizes[type.index];
  }
  return overhead;
}

std::optional<std::string> FindRotationLoop(std::span<const ChunkLocation> chunks, absl::Time now) {
  constexpr int64_t kLongestTurn = 20'000'000'000;
  // JFR allows no smaller maxchunksize.
  constexpr uint64_t kSmallestDump = 1 << 20;
  if (!chunks.empty() && !chunks.back().header.finished) chunks = chunks.first(chunks.size() - 1);
  if (chunks.size() < 2 || absl::ToUnixNanos(now) - chunks.back().end() > kLongestTurn)
    return std::nullopt;
  uint64_t dump = 0;
  for (const ChunkLocation& chunk : chunks.last(2)) {
    if (chunk.end() - chunk.start() > kLongestTurn || chunk.header.size < kSmallestDump)
      return std::nullopt;
    const ChunkOverhead overhead = MeasureOverhead(chunk).value_or(ChunkOverhead());
    dump = overhead.largest_thread_dump;
    // One at each end.
    if (dump < kSmallestDump || dump == overhead.thread_dumps ||
        overhead.thread_dumps < chunk.header.size / 2)
      return std::nullopt;
  }
  const ChunkLocation& last = chunks.back();
  return fmt::format(
      "a rotation loop: a chunk is closed every {}, and each begins and ends with a thread dump of "
      "{}. Stop the recording that has jdk.ThreadDump on, or raise JFR's maxchunksize above that",
      FormatDuration(last.end() - last.start()), FormatBytes(static_cast<int64_t>(dump)));
}

}  // namespace jfrview
