#include "parser/format/chunk_search.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.h"
#include "parser/format/record.h"

namespace jfrview {
namespace {

constexpr uint64_t kSearchBlock = 64 << 10;
// Blocks overlap by this, so that each header is whole in exactly one.
constexpr uint64_t kSearchOverlap = ChunkHeader::kSize - 1;

// 0 if no record of that type starts there.
uint64_t SizeOfRecordAt(const File& file, uint64_t offset, uint64_t type_id) {
  std::array<uint8_t, 10> storage{};
  const uint64_t size = file.CurrentSize();
  const std::span bytes =
      std::span(storage).first(std::min<uint64_t>(storage.size(), size - std::min(offset, size)));
  if (!file.ReadAt(offset, bytes).ok()) return 0;
  ByteReader in(bytes);
  const uint64_t record_size = in.Varint();
  return in.Varint() == type_id && in.ok() ? record_size : 0;
}

bool LastCheckpointEndsAt(const File& file, uint64_t end, const ChunkHeader& header) {
  const uint64_t size = header.size - header.last_checkpoint_offset;
  return size <= end && SizeOfRecordAt(file, end - size, Record::kCheckpoint) == size;
}

// Each flush ends with a checkpoint, and that with a copy of the header. A chunk can also start
// just where such a copy was cut off.
bool IsCopyOfHeader(const File& file, uint64_t offset, const ChunkHeader& header) {
  return LastCheckpointEndsAt(file, offset + ChunkHeader::kSize, header) &&
         !LastCheckpointEndsAt(file, offset + header.size, header);
}

std::optional<ChunkHeader> ValidHeaderIn(std::string_view bytes) {
  const StatusOr<ChunkHeader> header = ChunkHeader::Parse(AsBytes(bytes));
  return header.ok() && header->Validate().ok() ? std::optional(*header) : std::nullopt;
}

}  // namespace

Status CheckChunkIsThere(const File& file, uint64_t offset, const ChunkHeader& header) {
  RETURN_IF_ERROR(header.Validate());
  const uint64_t size = file.CurrentSize();
  const uint64_t present = size - std::min(offset, size);
  if (header.size > present) return header.CutShort(present);
  const uint64_t checkpoint = header.last_checkpoint_offset;
  if (SizeOfRecordAt(file, offset + header.metadata_offset, Record::kMetadata) == 0 ||
      (checkpoint != 0 && SizeOfRecordAt(file, offset + checkpoint, Record::kCheckpoint) == 0)) {
    return DataError("its header does not point at its metadata and constants");
  }
  return OkStatus();
}

uint64_t FindNextChunk(const File& file, uint64_t offset) {
  constexpr std::string_view kMagic = ChunkHeader::kMagic;
  const uint64_t size = file.CurrentSize();
  // It starts small, since a file can ask for a search every few bytes.
  std::string block(2 * ChunkHeader::kSize, '\0');
  for (; offset + ChunkHeader::kSize <= size; offset += block.size() - kSearchOverlap) {
    block.resize(std::min({2 * block.size(), kSearchBlock, size - offset}));
    if (!file.ReadAt(offset, AsWritableBytes(block)).ok()) break;
    for (size_t at = block.find(kMagic); at != std::string::npos; at = block.find(kMagic, at + 1)) {
      const std::optional<ChunkHeader> header = ValidHeaderIn(std::string_view(block).substr(at));
      if (header && !IsCopyOfHeader(file, offset + at, *header)) return offset + at;
    }
  }
  return size;
}

std::optional<ChunkHeader> FindLastFlush(const File& file, uint64_t offset, uint64_t end,
                                         uint64_t skipped) {
  constexpr std::string_view kMagic = ChunkHeader::kMagic;
  const StatusOr<ChunkHeader> original = ChunkHeader::Snapshot(file, offset);
  if (!original.ok() || original->minor == 0) return std::nullopt;
  const uint64_t body = offset + std::max<uint64_t>(skipped, ChunkHeader::kSize);
  std::string block;
  for (; end >= body + ChunkHeader::kSize; end -= block.size() - kSearchOverlap) {
    block.resize(std::min(kSearchBlock, end - body));
    const uint64_t from = end - block.size();
    if (!file.ReadAt(from, AsWritableBytes(block)).ok()) break;
    std::optional<ChunkHeader> last;
    for (size_t at = block.find(kMagic); at != std::string::npos; at = block.find(kMagic, at + 1)) {
      const std::optional<ChunkHeader> copy = ValidHeaderIn(std::string_view(block).substr(at));
      // Where bytes before it are lost, a copy is not where its size says.
      if (!copy || copy->identity() != original->identity() ||
          copy->size != from + at + ChunkHeader::kSize - offset)
        continue;
      const StatusOr<ChunkHeader> header = original->AtFlush(*copy);
      if (header.ok() && CheckChunkIsThere(file, offset, *header).ok()) last = *header;
    }
    if (last) return last;
  }
  return std::nullopt;
}

}  // namespace jfrview
