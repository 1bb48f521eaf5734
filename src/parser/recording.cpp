#include "parser/recording.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "base/file.h"
#include "parser/record.h"

namespace jfrview {
namespace {

bool HasRecordAt(const File& file, uint64_t offset, uint64_t type_id) {
  std::array<uint8_t, 10> storage{};
  const uint64_t size = file.CurrentSize();
  const std::span bytes =
      std::span(storage).first(std::min<uint64_t>(storage.size(), size - std::min(offset, size)));
  if (!file.ReadAt(offset, bytes).ok()) return false;
  ByteReader in(bytes);
  return in.Varint() != 0 && in.Varint() == type_id && in.ok();
}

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
  const uint64_t checkpoint = header.last_checkpoint_offset;
  if (!HasRecordAt(file, offset + header.metadata_offset, Record::kMetadata) ||
      (checkpoint != 0 && !HasRecordAt(file, offset + checkpoint, Record::kCheckpoint))) {
    return DataError("its header does not point at its metadata and constants");
  }
  return header;
}

// The start of the first whole chunk from `offset` on, or the end of the file. The magic alone is
// not enough, since each flush stores a copy of the header inside the chunk.
uint64_t FindNextChunk(const File& file, uint64_t offset) {
  constexpr std::string_view kMagic("FLR\0", 4);
  const uint64_t size = file.CurrentSize();
  std::string block(size_t{64} << 10, '\0');
  for (; offset + ChunkHeader::kSize <= size; offset += block.size() - (kMagic.size() - 1)) {
    block.resize(std::min<uint64_t>(block.size(), size - offset));
    if (!file.ReadAt(offset, {reinterpret_cast<uint8_t*>(block.data()), block.size()}).ok()) break;
    for (size_t at = block.find(kMagic); at != std::string::npos; at = block.find(kMagic, at + 1)) {
      const StatusOr<ChunkHeader> header = ReadHeader(file, offset + at);
      if (header.ok() && header->has_data()) return offset + at;
    }
  }
  return size;
}

void SortOldestFirst(std::vector<ChunkLocation>& chunks) {
  std::sort(chunks.begin(), chunks.end(), [](const auto& a, const auto& b) {
    return std::tie(a.header.start, a.path, a.offset) < std::tie(b.header.start, b.path, b.offset);
  });
}

// A header alone is a chunk with nothing in it, which some writers leave.
StatusOr<ChunkHeader> ReadHeaderInFile(const File& file, uint64_t offset) {
  ASSIGN_OR_RETURN(const ChunkHeader header, ReadHeader(file, offset));
  if (header.has_data() || (header.finished && header.size == ChunkHeader::kSize)) return header;
  return DataError("its writer has not finished or flushed the chunk");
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
  Status first_failure;
  bool after_open_chunk = false;
  for (uint64_t offset = 0; offset < file.CurrentSize();) {
    const StatusOr<ChunkHeader> header = ReadHeaderInFile(file, offset);
    if (header.ok()) {
      if (header->has_data()) recording.chunks.push_back({path, offset, *header});
      after_open_chunk = !header->finished;
      if (after_open_chunk) {
        recording.notes.push_back(
            {"unfinished",
             fmt::format(
                 "The chunk at byte {} was never finished. It is read up to its last flush.",
                 offset)});
      }
      offset += header->size;
      continue;
    }
    first_failure.Update(header.status());
    const uint64_t next = FindNextChunk(file, offset + 1);
    // What follows an open chunk is what its writer had not flushed yet.
    if (!std::exchange(after_open_chunk, false)) {
      recording.notes.push_back(
          {"damaged", fmt::format("{} bytes of {} are left out, from byte {} on: {}.",
                                  next - offset, path, offset, header.status().message())});
    }
    offset = next;
  }
  if (recording.chunks.empty()) {
    return DataError("cannot read {}: {}", path,
                     first_failure.ok() ? "it has no data" : first_failure.message());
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
