#include "parser/recording/chunk_loader.h"

#include <algorithm>
#include <array>

#include "base/file.h"
#include "base/text.h"
#include "parser/recording/chunk_copies.h"

namespace jfrview {
namespace {

// A JDK's own types take about 100 kB.
constexpr uint64_t kMaxMetadataSize = 16 << 20;
// An upper estimate of the memory that parsing takes for each byte.
constexpr uint64_t kMetadataExpansion = 40;

Status CheckNotReplaced(const File& file, const ChunkLocation& chunk) {
  ASSIGN_OR_RETURN(const ChunkHeader now, ChunkHeader::Snapshot(file, chunk.offset));
  return now.start == chunk.header.start ? OkStatus()
                                         : DataError("it was replaced while being read");
}

}  // namespace

StatusOr<std::string> ReadMetadataBytes(const ChunkLocation& chunk) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const File> file, chunk.Open());
  const uint64_t offset = chunk.offset + chunk.header.metadata_offset;
  const uint64_t room = chunk.header.size - chunk.header.metadata_offset;
  std::array<uint8_t, size_t{5} * 9> storage{};
  const std::span prefix = std::span(storage).first(std::min<uint64_t>(storage.size(), room));
  RETURN_IF_ERROR(file->ReadAt(offset, prefix));
  ByteReader in(prefix);
  const uint64_t size = in.Varint();
  const uint64_t type_id = in.Varint();
  in.SkipVarints(3);  // Start, duration and id.
  const size_t prefix_size = prefix.size() - in.left();
  if (!in.ok() || type_id != Record::kMetadata || size < prefix_size || size > room) {
    return DataError("there is no metadata where its header says");
  }
  if (size > kMaxMetadataSize) {
    return DataError("its metadata is larger than the limit of {} MB", kMaxMetadataSize >> 20);
  }
  std::string bytes(size - prefix_size, '\0');
  RETURN_IF_ERROR(file->ReadAt(offset + prefix_size, AsWritableBytes(bytes)));
  return bytes;
}

StatusOr<std::shared_ptr<const Metadata>> ParseMetadata(const std::string& bytes,
                                                        const Budget& budget) {
  RETURN_IF_ERROR(budget.Check(bytes.size() * kMetadataExpansion));
  return Metadata::Parse(AsBytes(bytes));
}

StatusOr<const Metadata*> ChunkLoader::LoadMetadata(size_t index) {
  const MutexLock lock(metadata_mutex_);
  if (metadata_of_[index] != nullptr) return metadata_of_[index];
  RETURN_IF_ERROR(budget_.Check());
  ASSIGN_OR_RETURN(const std::string bytes, ReadMetadataBytes(chunks_[index]));
  std::shared_ptr<const Metadata> metadata = cache_.FindMetadata(bytes);
  if (metadata == nullptr) {
    ASSIGN_OR_RETURN(metadata, ParseMetadata(bytes, budget_));
    metadata = cache_.KeepMetadata(bytes, metadata);
  }
  return metadata_of_[index] = metadata.get();
}

StatusOr<std::unique_ptr<Chunk>> ChunkLoader::Load(size_t index, PageBuffer& buffer) {
  const ChunkLocation chunk = SoundestCopy(chunks_[index], budget_);
  ASSIGN_OR_RETURN(const Metadata* metadata, LoadMetadata(index));
  ASSIGN_OR_RETURN(const std::shared_ptr<const File> file, chunk.Open());
  ASSIGN_OR_RETURN(const std::span<uint8_t> room,
                   buffer.Reserve(chunk.header.size + ChunkBytes::kPadding));
  const std::span<uint8_t> bytes = room.first(chunk.header.size);
  RETURN_IF_ERROR(file->ReadAt(chunk.offset, bytes));
  RETURN_IF_ERROR(CheckNotReplaced(*file, chunk));
  return std::make_unique<Chunk>(ChunkBytes(bytes), chunk, *metadata,
                                 std::make_unique<ConstantIndex>(), FallbackFor(index));
}

StatusOr<std::unique_ptr<Chunk>> ChunkLoader::Open(size_t index, const ChunkLocation& chunk) {
  ASSIGN_OR_RETURN(const Metadata* metadata, LoadMetadata(index));
  ASSIGN_OR_RETURN(std::shared_ptr<const File> file, chunk.Open());
  return std::make_unique<Chunk>(
      ChunkBytes(std::move(file), chunk.offset, chunk.header.size, budget_, mapper_), chunk,
      *metadata, cache_.TakeIndex(chunk, *metadata), FallbackFor(index));
}

Status ChunkLoader::Close(Chunk& chunk) {
  RETURN_IF_ERROR(chunk.bytes().status());
  RETURN_IF_ERROR(CheckNotReplaced(*chunk.bytes().file(), chunk.location()));
  // An index that has reported damage would not do so again.
  if (keeps_index_ && !chunk.header().finished && chunk.damage().losses.empty())
    cache_.KeepIndex(chunk.location(), chunk.metadata(), chunk.pools().TakeIndex());
  return OkStatus();
}

Chunk::StringFallback ChunkLoader::FallbackFor(size_t index) {
  if (chunks_[index].header.minor != 0) return {};
  return [this, index](uint64_t key) { return FindEarlierString(index, key); };
}

// JDK 8 remembers with a single bit which chunk its string pool belongs to. After two rotations
// with no pooled string between them, it uses keys that only an earlier chunk defines. Within one
// JVM, no key is ever used for two strings.
std::optional<std::string> ChunkLoader::FindEarlierString(size_t index, uint64_t key) {
  const MutexLock lock(strings_mutex_);
  const int stream = chunks_[index].origin.stream;
  for (; index > 0; --index) {
    if (chunks_[index - 1].origin.stream != stream) continue;
    std::optional<Strings>& strings = strings_of_[index - 1];
    if (!strings) strings = LoadStrings(index - 1);
    if (const auto found = strings->find(key); found != strings->end()) return found->second;
  }
  return std::nullopt;
}

// A chunk that cannot be read gives no strings; the caller counts the key as unresolved.
ChunkLoader::Strings ChunkLoader::LoadStrings(size_t index) {
  Strings strings;
  const StatusOr<std::unique_ptr<Chunk>> loaded = Open(index);
  if (!loaded.ok()) return strings;
  Chunk& chunk = **loaded;
  const Type* type = chunk.metadata().FindType("java.lang.String");
  if (type == nullptr) return strings;
  for (const uint64_t key : chunk.pools().Keys(*type)) {
    if (std::optional<std::string> text = chunk.PooledString(key)) strings[key] = *std::move(text);
  }
  return Close(chunk).ok() ? strings : Strings();
}

}  // namespace jfrview
