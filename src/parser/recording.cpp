#include "parser/recording.h"

#include <algorithm>
#include <tuple>

#include "base/file.h"

namespace jfrview {
namespace {

// The header of a chunk that is all there, or of one that has no data yet.
StatusOr<ChunkHeader> ReadHeader(const File& file, uint64_t offset) {
  ASSIGN_OR_RETURN(const ChunkHeader header, ChunkHeader::Snapshot(file, offset));
  if (!header.has_data()) return header;
  RETURN_IF_ERROR(header.Validate());
  const uint64_t size = file.CurrentSize();
  const uint64_t present = size - std::min(offset, size);
  if (header.size > present) {
    return DataError("it is cut short: a chunk of {} bytes has only {}", header.size, present);
  }
  return header;
}

void SortOldestFirst(std::vector<ChunkLocation>& chunks) {
  std::stable_sort(chunks.begin(), chunks.end(),
                   [](const auto& a, const auto& b) { return a.header.start < b.header.start; });
}

// Adds the chunks of `file` from `offset` on, and leaves `offset` at the first that is unreadable.
Status AddChunksOfFile(const File& file, const std::string& path, uint64_t& offset,
                       std::vector<ChunkLocation>& chunks) {
  while (offset < file.CurrentSize()) {
    const StatusOr<ChunkHeader> header = ReadHeader(file, offset);
    // What follows an open chunk is what its writer has not flushed yet.
    if (!header.ok() && !chunks.empty() && !chunks.back().header.finished) break;
    RETURN_IF_ERROR(header.status());
    if (header->has_data()) {
      chunks.push_back({path, offset, *header});
    } else if (header->size != ChunkHeader::kSize || !header->finished) {
      return DataError("its writer has not finished or flushed the chunk");
    }
    offset += header->size;
  }
  return OkStatus();
}

Status AddChunkOfRepository(const std::string& path, std::vector<ChunkLocation>& chunks) {
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  // JDK 8 and 11 keep an empty placeholder for the open chunk.
  if (file.CurrentSize() == 0) return OkStatus();
  ASSIGN_OR_RETURN(const ChunkHeader header, ReadHeader(file, 0));
  if (header.has_data()) chunks.push_back({path, 0, header});
  return OkStatus();
}

}  // namespace

std::string ChunkLocation::Describe() const {
  return offset == 0 ? path : fmt::format("{}, chunk at byte {}", path, offset);
}

StatusOr<Recording> OpenRecordingFile(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  if (file.CurrentSize() == 0) return DataError("cannot read {}: it is empty", path);
  Recording recording;
  uint64_t offset = 0;
  const Status rest = AddChunksOfFile(file, path, offset, recording.chunks);
  if (recording.chunks.empty()) {
    return DataError("cannot read {}: {}", path, rest.ok() ? "it has no data" : rest.message());
  }
  if (!rest.ok()) {
    recording.notes.push_back(
        {"damaged", fmt::format("Everything from byte {} of {} on is left out: {}.", offset, path,
                                rest.message())});
  } else if (!recording.chunks.back().header.finished) {
    recording.notes.push_back(
        {"unfinished", "The last chunk was never finished. It is read up to its last flush."});
  }
  SortOldestFirst(recording.chunks);
  return recording;
}

StatusOr<Recording> OpenRepository(std::span<const std::string> directories, const Budget& budget) {
  Recording recording;
  const auto note_failure = [&](const std::string& path, const Status& status) {
    if (status.ok() || absl::IsNotFound(status)) return;
    recording.notes.push_back(
        {"damaged", fmt::format("{} is left out: {}.", path, status.message())});
  };
  for (const std::string& directory : directories) {
    const StatusOr<std::vector<std::string>> names = ListDirectory(directory);
    note_failure(directory, names.status());
    if (!names.ok()) continue;
    for (const std::string& name : *names) {
      // Not .part, the open chunk of JDK 8 and 11, which has no metadata until it is closed.
      if (!name.ends_with(".jfr")) continue;
      RETURN_IF_ERROR(budget.Check());
      const std::string path = fmt::format("{}/{}", directory, name);
      note_failure(path, AddChunkOfRepository(path, recording.chunks));
    }
  }
  SortOldestFirst(recording.chunks);
  // A directory can be known under two names, and somebody may have copied a chunk.
  const auto same = [](const ChunkLocation& a, const ChunkLocation& b) {
    return std::tie(a.header.start, a.header.start_ticks) ==
           std::tie(b.header.start, b.header.start_ticks);
  };
  auto& chunks = recording.chunks;
  chunks.erase(std::unique(chunks.begin(), chunks.end(), same), chunks.end());
  return recording;
}

}  // namespace jfrview
