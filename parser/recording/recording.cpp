#include "parser/recording/recording.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/time/clock.h>

#include "base/file.h"
#include "base/lists.h"
#include "base/text.h"
#include "parser/format/chunk_search.h"
#include "parser/recording/chunk_copies.h"
#include "parser/recording/clock_correction.h"
#include "parser/recording/origin.h"
#include "parser/recording/repository_search.h"

namespace jfrview {
namespace {

// A header alone is a chunk with nothing in it, which some writers leave.
StatusOr<ChunkHeader> ReadHeaderInFile(const File& file, uint64_t offset) {
  ASSIGN_OR_RETURN(const ChunkHeader header, ReadChunkHeader(file, offset));
  if (header.has_data() || (header.finished && header.size == ChunkHeader::kSize)) return header;
  return DataError("its writer has not finished or flushed the chunk");
}

Note SkippedBytes(const std::string& path, uint64_t from, uint64_t to, std::string_view cause) {
  return {NoteCode::kDamaged, fmt::format("{} bytes of {} are left out, from byte {} on: {}.",
                                          to - from, path, from, cause)};
}

ChunkLocation ChunkAt(const File& file, const std::string& path, uint64_t offset,
                      const ChunkHeader& header) {
  return {.path = path,
          .offset = offset,
          .header = header,
          .clock_readings = ReadClockReadings(file, offset, header)};
}

// By start, except that a chunk stays after the one that it continues. On JDK 8 and 11 it can start
// before that one, if the wall clock was set back.
void SortAsWritten(std::vector<ChunkLocation>& chunks) {
  std::ranges::sort(chunks, {}, [](const auto& one) { return one.header.start_ticks; });
  absl::flat_hash_map<int64_t, int64_t> setback_at;
  std::vector<int64_t> starts(chunks.size());
  for (const ChunkLocation& chunk : chunks) {
    const ChunkHeader& header = chunk.header;
    const auto known = setback_at.find(header.start);
    int64_t setback = known == setback_at.end() ? 0 : known->second;
    starts[chunk.sequence] = SaturatingAdd(header.start, setback);
    setback = SaturatingAdd(setback, Distance(header.end, header.stored_end));
    if (setback != 0) setback_at[header.stored_end] = setback;
  }
  std::ranges::sort(chunks, {},
                    [&](const auto& one) { return std::pair(starts[one.sequence], one.sequence); });
}

// Adds what can be read of the chunk at `offset`, which has no bytes from `end` on.
bool AddCutChunk(const File& file, const std::string& path, uint64_t offset, uint64_t end,
                 const Status& cause, Recording& recording) {
  const std::optional<ChunkHeader> header = FindLastFlush(file, offset, end);
  if (!header) return false;
  recording.chunks.emplace_back(ChunkAt(file, path, offset, *header)).cut = true;
  recording.notes.push_back(
      {NoteCode::kDamaged,
       fmt::format("{} can be read only up to its last whole flush, at byte {}: {}.",
                   recording.chunks.back().Describe(), offset + header->size, cause.message())});
  return true;
}

// `failure`, unless the chunk at `offset` should reach past `end`.
Status CauseOfLoss(const File& file, uint64_t offset, uint64_t end, const Status& failure) {
  const StatusOr<ChunkHeader> header = ChunkHeader::Snapshot(file, offset);
  return header.ok() && header->Validate().ok() && header->size > end - offset
             ? header->CutShort(end - offset)
             : failure;
}

}  // namespace

StatusOr<ChunkHeader> ReadChunkHeader(const File& file, uint64_t offset) {
  ASSIGN_OR_RETURN(const ChunkHeader header, ChunkHeader::Snapshot(file, offset));
  if (header.has_data()) RETURN_IF_ERROR(CheckChunkIsThere(file, offset, header));
  return header;
}

size_t DropRepeatedChunks(std::vector<ChunkLocation>& chunks, const Budget& budget) {
  const auto worth = [](const ChunkLocation& chunk) {
    return std::tuple(!chunk.suspect, chunk.header.size, !chunk.cut);
  };
  // The first of each one's best copies.
  absl::flat_hash_map<ChunkHeader::Identity, ChunkLocation*> best_of;
  for (ChunkLocation& chunk : chunks) {
    ChunkLocation*& best = best_of[chunk.header.identity()];
    if (best == nullptr || worth(chunk) > worth(*best)) best = &chunk;
  }
  absl::flat_hash_set<std::pair<std::string_view, uint64_t>> places;
  std::vector<ChunkLocation*> kept;
  for (ChunkLocation& chunk : chunks) {
    ChunkLocation& best = *best_of[chunk.header.identity()];
    if (!places.emplace(chunk.path, chunk.offset).second && &chunk != &best) continue;
    if (&chunk == &best || (chunk.path == best.path && !chunk.cut && !chunk.suspect && !best.cut)) {
      kept.push_back(&chunk);
    } else if (worth(chunk) == worth(best)) {
      best.spares.push_back({chunk.path, chunk.offset, chunk.held});
    }
  }
  std::vector<ChunkLocation> rest;
  for (ChunkLocation* chunk : kept) {
    // A query is planned by the metadata, so that cannot wait until damage shows.
    const bool in_doubt = !chunk->spares.empty() && !SparesHaveSameMetadata(*chunk);
    rest.push_back(in_doubt ? SoundestCopy(*chunk, budget) : std::move(*chunk));
  }
  chunks.swap(rest);
  return rest.size() - chunks.size();
}

void SortAndNumber(std::vector<ChunkLocation>& chunks, std::optional<absl::Time> now) {
  for (size_t i = 0; i < chunks.size(); ++i) chunks[i].sequence = i;
  SortAsWritten(chunks);
  AssignOrigins(chunks);
  CorrectClocks(chunks, now);
  std::ranges::sort(chunks, {},
                    [](const auto& one) { return std::pair(one.start(), one.sequence); });
}

StatusOr<Recording> FindChunks(const File& file, const std::string& path) {
  if (file.CurrentSize() == 0) return DataError("cannot read {}: it is empty", path);
  Recording recording;
  Status first_failure;
  bool after_open_chunk = false;
  for (uint64_t offset = 0; offset < file.CurrentSize();) {
    const StatusOr<ChunkHeader> header = ReadHeaderInFile(file, offset);
    if (header.ok()) {
      if (header->has_data()) recording.chunks.push_back(ChunkAt(file, path, offset, *header));
      after_open_chunk = !header->finished;
      offset += header->size;
      continue;
    }
    first_failure.Update(header.status());
    // If the chunk before was cut short, the next one starts inside what it claims.
    const bool follows_chunk =
        !recording.chunks.empty() && !recording.chunks.back().cut &&
        recording.chunks.back().offset + recording.chunks.back().header.size == offset;
    const uint64_t before = follows_chunk ? recording.chunks.back().offset : offset;
    uint64_t next = FindNextChunk(file, before + 1);
    if (next == offset) {
      next = FindNextChunk(file, offset + 1);
    } else if (next < offset) {
      recording.chunks.pop_back();
      offset = before;
    }
    // What follows an open chunk is what its writer had not flushed yet, unless it is a chunk.
    if (!std::exchange(after_open_chunk, false) || ChunkHeader::Snapshot(file, offset).ok()) {
      const Status cause = CauseOfLoss(file, offset, next, header.status());
      if (!AddCutChunk(file, path, offset, next, cause, recording))
        recording.notes.push_back(SkippedBytes(path, offset, next, cause.message()));
    }
    offset = next;
  }
  if (recording.chunks.empty()) {
    return DataError("cannot read {}: {}", path,
                     first_failure.ok() ? "it has no data" : first_failure.message());
  }
  return recording;
}

StatusOr<Recording> FindChunks(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  return FindChunks(file, path);
}

StatusOr<Recording> ReadRepositoryFile(const File& file, const std::string& path) {
  Recording recording;
  // JDK 8 and 11 keep an empty placeholder for the open chunk.
  if (file.CurrentSize() == 0) return recording;
  const StatusOr<ChunkHeader> header = ReadChunkHeader(file, 0);
  // Until it is completed, the header of a .part holds whatever was in the JVM's buffer.
  if (path.ends_with(".part") && (!header.ok() || header->size != file.CurrentSize()))
    return recording;
  if (header.ok()) {
    if (header->has_data()) recording.chunks.push_back(ChunkAt(file, path, 0, *header));
  } else if (!AddCutChunk(file, path, 0, file.CurrentSize(), header.status(), recording)) {
    return header.status();
  }
  return recording;
}

StatusOr<Recording> OpenRepository(std::span<const std::string> directories, const Budget& budget,
                                   Recording* samples) {
  Recording recording;
  const auto note_failure = [&](const std::string& path, const Status& status) {
    if (status.ok() || absl::IsNotFound(status)) return;
    (samples != nullptr && IsSampleFileName(FileNameOf(path)) ? *samples : recording)
        .notes.push_back(
            {NoteCode::kDamaged, fmt::format("{} is left out: {}.", path, status.message())});
  };
  for (const std::string& directory : directories) {
    const StatusOr<std::vector<std::string>> names = ListDirectory(directory);
    note_failure(directory, names.status());
    if (!names.ok()) continue;
    for (const std::string& name : *names) {
      if (!IsChunkName(name) && (samples == nullptr || !IsSampleFileName(name))) continue;
      RETURN_IF_ERROR(budget.Check());
      const std::string path = fmt::format("{}/{}", directory, name);
      const StatusOr<File> file = File::Open(path);
      StatusOr<Recording> one = file.ok() ? ReadRepositoryFile(*file, path) : file.status();
      note_failure(path, one.status());
      if (one.ok()) Append(*std::move(one), recording);
    }
  }
  for (ChunkLocation& chunk : recording.chunks) chunk.process.name = directories.front();
  // A directory can be known under two names, and somebody may have copied a chunk.
  DropRepeatedChunks(recording.chunks, budget);
  SortAndNumber(recording.chunks, absl::Now());
  if (samples != nullptr) MoveSamples(recording, *samples);
  return recording;
}

void MoveSamples(Recording& from, Recording& samples) {
  std::vector<ChunkLocation> others;
  for (ChunkLocation& chunk : from.chunks)
    (chunk.header.has_thread_samples() ? samples.chunks : others).push_back(std::move(chunk));
  from.chunks = std::move(others);
}

void MoveSummaries(Recording& from, Recording& summaries) {
  const auto is_summary = [](const ChunkLocation& chunk) { return chunk.header.is_summary(); };
  std::ranges::copy_if(from.chunks, std::back_inserter(summaries.chunks), is_summary);
  std::erase_if(from.chunks, is_summary);
}

Recording WithSamples(Recording recording, const Recording& samples) {
  // A source with nothing else has them in both.
  if (!recording.chunks.empty() && !samples.chunks.empty() &&
      recording.chunks.front().header.flags == samples.chunks.front().header.flags)
    return recording;
  Append(Recording(samples), recording);
  StableSortBy(recording.chunks, &ChunkLocation::start);
  return recording;
}

uint64_t SizeOfChunks(std::span<const ChunkLocation> chunks) {
  uint64_t size = 0;
  for (const ChunkLocation& chunk : chunks) size += chunk.header.size;
  return size;
}

void Append(Recording&& more, Recording& all) {
  std::move(more.chunks.begin(), more.chunks.end(), std::back_inserter(all.chunks));
  std::move(more.notes.begin(), more.notes.end(), std::back_inserter(all.notes));
}

Note LeftOut(const Status& failure) {
  return {NoteCode::kDamaged, fmt::format("Some data is left out: {}.", failure.message())};
}

}  // namespace jfrview
