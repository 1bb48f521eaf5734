#include "parser/recording.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "base/file.h"
#include "base/text.h"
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

// Spares most places that have the magic the reads that would refute them.
bool IsFalseStart(std::string_view bytes, uint64_t room) {
  if (bytes.size() < ChunkHeader::kSize) return false;
  const StatusOr<ChunkHeader> header = ChunkHeader::Parse(AsBytes(bytes));
  return !header.ok() || header->size > room || !header->Validate().ok();
}

// Each flush ends with a copy of the header, whose size reaches from the original to its own end.
bool IsCopyOfHeader(const File& file, uint64_t offset, const ChunkHeader& header) {
  const uint64_t end = offset + ChunkHeader::kSize;
  if (header.size > end) return false;
  const StatusOr<ChunkHeader> original = ChunkHeader::Snapshot(file, end - header.size);
  return original.ok() && original->identity() == header.identity();
}

// The start of the first whole chunk from `offset` on, or the end of the file.
uint64_t FindNextChunk(const File& file, uint64_t offset) {
  constexpr std::string_view kMagic = ChunkHeader::kMagic;
  const uint64_t size = file.CurrentSize();
  std::string block(size_t{64} << 10, '\0');
  for (; offset + ChunkHeader::kSize <= size; offset += block.size() - (kMagic.size() - 1)) {
    block.resize(std::min<uint64_t>(block.size(), size - offset));
    if (!file.ReadAt(offset, AsWritableBytes(block)).ok()) break;
    for (size_t at = block.find(kMagic); at != std::string::npos; at = block.find(kMagic, at + 1)) {
      if (IsFalseStart(std::string_view(block).substr(at), size - offset - at)) continue;
      const StatusOr<ChunkHeader> header = ReadChunkHeader(file, offset + at);
      if (header.ok() && header->has_data() && !IsCopyOfHeader(file, offset + at, *header))
        return offset + at;
    }
  }
  return size;
}

// A header alone is a chunk with nothing in it, which some writers leave.
StatusOr<ChunkHeader> ReadHeaderInFile(const File& file, uint64_t offset) {
  ASSIGN_OR_RETURN(const ChunkHeader header, ReadChunkHeader(file, offset));
  if (header.has_data() || (header.finished && header.size == ChunkHeader::kSize)) return header;
  return DataError("its writer has not finished or flushed the chunk");
}

Note SkippedBytes(const std::string& path, uint64_t from, uint64_t to, std::string_view cause) {
  return {"damaged", fmt::format("{} bytes of {} are left out, from byte {} on: {}.", to - from,
                                 path, from, cause)};
}

Status AddChunkOfRepository(const std::string& path, std::vector<ChunkLocation>& chunks) {
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  // JDK 8 and 11 keep an empty placeholder for the open chunk.
  if (file.CurrentSize() == 0) return OkStatus();
  ASSIGN_OR_RETURN(const ChunkHeader header, ReadChunkHeader(file, 0));
  if (header.has_data()) chunks.push_back({path, 0, header});
  return OkStatus();
}

}  // namespace

StatusOr<ChunkHeader> ReadChunkHeader(const File& file, uint64_t offset) {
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

StatusOr<std::shared_ptr<const File>> ChunkLocation::Open() const {
  if (held != nullptr) return held;
  ASSIGN_OR_RETURN(File file, File::Open(path));
  return std::make_shared<const File>(std::move(file));
}

std::string ChunkLocation::Describe() const {
  return offset == 0 ? path : fmt::format("{}, chunk at byte {}", path, offset);
}

size_t DropRepeatedChunks(std::vector<ChunkLocation>& chunks) {
  // The first of each one's longest copies.
  absl::flat_hash_map<ChunkHeader::Identity, std::pair<uint64_t, std::string>> best;
  for (const ChunkLocation& chunk : chunks) {
    auto& [size, path] = best[chunk.header.identity()];
    if (chunk.header.size > size) std::tie(size, path) = std::tie(chunk.header.size, chunk.path);
  }
  absl::flat_hash_set<std::pair<std::string, uint64_t>> places;
  return std::erase_if(chunks, [&](const ChunkLocation& chunk) {
    return best[chunk.header.identity()].second != chunk.path ||
           !places.emplace(chunk.path, chunk.offset).second;
  });
}

void Arrange(std::vector<ChunkLocation>& chunks) {
  for (size_t i = 0; i < chunks.size(); ++i) chunks[i].sequence = i;
  std::sort(chunks.begin(), chunks.end(), [](const auto& a, const auto& b) {
    return std::tie(a.header.start, a.sequence) < std::tie(b.header.start, b.sequence);
  });
  JvmNumbering numbering;
  for (ChunkLocation& chunk : chunks) chunk.origin.jvm = numbering.Next(chunk.header);
  for (ChunkLocation& chunk : chunks) chunk.origin.jvms = numbering.count();
}

StatusOr<Recording> FindChunks(const File& file, const std::string& path) {
  if (file.CurrentSize() == 0) return DataError("cannot read {}: it is empty", path);
  Recording recording;
  Status first_failure;
  bool after_open_chunk = false;
  for (uint64_t offset = 0; offset < file.CurrentSize();) {
    const StatusOr<ChunkHeader> header = ReadHeaderInFile(file, offset);
    if (header.ok()) {
      if (header->has_data()) recording.chunks.push_back({path, offset, *header});
      after_open_chunk = !header->finished;
      offset += header->size;
      continue;
    }
    first_failure.Update(header.status());
    // If the chunk before was cut short, the next one starts inside what it claims.
    const bool follows_chunk =
        !recording.chunks.empty() &&
        recording.chunks.back().offset + recording.chunks.back().header.size == offset;
    const uint64_t before = follows_chunk ? recording.chunks.back().offset : offset;
    const uint64_t next = FindNextChunk(file, before + 1);
    if (next < offset) {
      recording.chunks.pop_back();
      recording.notes.push_back(SkippedBytes(path, before, next, "it is cut short"));
      offset = next;
      continue;
    }
    // What follows an open chunk is what its writer had not flushed yet, unless it is a chunk.
    if (!std::exchange(after_open_chunk, false) || ChunkHeader::Snapshot(file, offset).ok()) {
      recording.notes.push_back(SkippedBytes(path, offset, next, header.status().message()));
    }
    offset = next;
  }
  if (recording.chunks.empty()) {
    return DataError("cannot read {}: {}", path,
                     first_failure.ok() ? "it has no data" : first_failure.message());
  }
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
  // A directory can be known under two names, and somebody may have copied a chunk.
  DropRepeatedChunks(recording.chunks);
  Arrange(recording.chunks);
  return recording;
}

void Append(Recording&& more, Recording& all) {
  std::move(more.chunks.begin(), more.chunks.end(), std::back_inserter(all.chunks));
  std::move(more.notes.begin(), more.notes.end(), std::back_inserter(all.notes));
}

Note LeftOut(const Status& failure) {
  return {"damaged", fmt::format("Something is left out: {}.", failure.message())};
}

}  // namespace jfrview
