#include "tool/commands/follower.h"

#include "base/clock_time.h"
#include "base/units.h"
#include "parser/recording/scan.h"
#include "tool/console/console.h"

namespace jfrview {
namespace {

std::string LocalClock(int64_t time) { return FormatClockTime(time, absl::LocalTimeZone()); }

}  // namespace

Status Follower::Print(Recording grown, const Window& window) {
  PrintNotes(std::exchange(grown.notes, {}));
  for (size_t i = 0; i < grown.chunks.size(); ++i) {
    const ChunkLocation& chunk = grown.chunks[i];
    if (i < (window.chunks.empty() ? 0 : window.chunks.front()) ||
        (chunk.header.finished && chunk.end() < window.events.earliest))
      continue;
    if (end_ && !Adjoins(*end_, chunk.start())) {
      PrintNotes({{NoteCode::kGap, fmt::format("There is no data from {} to {}.", LocalClock(*end_),
                                               LocalClock(chunk.start()))}});
    }
    end_ = std::max(end_.value_or(INT64_MIN), chunk.end());
    RETURN_IF_ERROR(PrintNewEvents(chunk, window.events));
  }
  return OkStatus();
}

Status Follower::PrintNewEvents(const ChunkLocation& location, TimeRange range) {
  // JDK 8 can refer to the strings of the chunks before.
  constexpr size_t kChunksKept = 3;
  const auto identity = location.header.identity();
  std::erase_if(recent_.chunks,
                [&](const ChunkLocation& old) { return old.header.identity() == identity; });
  if (recent_.chunks.size() == kChunksKept) recent_.chunks.erase(recent_.chunks.begin());
  // Each poll numbers its streams anew, but a repository has only one.
  recent_.chunks.emplace_back(location).origin = {};

  const size_t index = recent_.chunks.size() - 1;
  Scan scan(recent_, {.chunks = {index}}, budget_, 1);
  PageBuffer buffer(budget_);
  ASSIGN_OR_RETURN(const std::unique_ptr<Chunk> chunk, scan.Load(index, buffer));
  if (chunk != nullptr) {
    const Metadata* metadata = &chunk->metadata();
    if (!std::exchange(names_checked_, true))
      PrintNotes(arguments_.filter.UnknownNames({&metadata, 1}));
    RETURN_IF_ERROR(PrintChunk({*chunk, arguments_.style}, {arguments_.filter, range}, budget_, 1,
                               cursors_[identity], output_));
    // An open chunk is expected to lack a few constants.
    chunk->damage().unresolved_constants = 0;
    scan.NoteDamage(index, std::move(chunk->damage()));
  }
  if (location.header.finished) cursors_.erase(identity);
  PrintNotes(scan.notes());
  return OkStatus();
}

}  // namespace jfrview
