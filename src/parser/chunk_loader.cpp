#include "parser/chunk_loader.h"

#include <algorithm>
#include <array>

#include "base/file.h"
#include "base/text.h"

namespace jfrview {
namespace {

// A JDK's own types take about 100 kB.
constexpr uint64_t kMaxMetadataSize = 16 << 20;
// An upper estimate of the memory that parsing takes for each byte.
constexpr uint64_t kMetadataExpansion = 40;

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
  RETURN_IF_ERROR(
      file->ReadAt(offset + prefix_size, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()}));
  return bytes;
}

StatusOr<const Metadata*> ChunkLoader::LoadMetadata(size_t index) {
  const std::lock_guard lock(metadata_mutex_);
  if (metadata_of_[index] != nullptr) return metadata_of_[index];
  RETURN_IF_ERROR(budget_.Check());
  ASSIGN_OR_RETURN(std::string bytes, ReadMetadataBytes(chunks_[index]));
  auto known = metadata_by_bytes_.find(bytes);
  if (known == metadata_by_bytes_.end()) {
    RETURN_IF_ERROR(budget_.Check(bytes.size() * kMetadataExpansion));
    ASSIGN_OR_RETURN(auto metadata, Metadata::Parse(AsBytes(bytes)));
    known = metadata_by_bytes_.emplace(std::move(bytes), std::move(metadata)).first;
  }
  return metadata_of_[index] = known->second.get();
}

StatusOr<std::span<const uint8_t>> ChunkLoader::ReadBytes(size_t index, PageBuffer& buffer) const {
  const ChunkLocation& chunk = chunks_[index];
  ASSIGN_OR_RETURN(const std::shared_ptr<const File> file, chunk.Open());
  ASSIGN_OR_RETURN(const std::span<uint8_t> bytes, buffer.Reserve(chunk.header.size));
  RETURN_IF_ERROR(file->ReadAt(chunk.offset, bytes));
  ASSIGN_OR_RETURN(const ChunkHeader now, ChunkHeader::Snapshot(*file, chunk.offset));
  if (now.start != chunk.header.start) return DataError("it was replaced while being read");
  return bytes;
}

StatusOr<std::unique_ptr<Chunk>> ChunkLoader::Load(size_t index, PageBuffer& buffer) {
  ASSIGN_OR_RETURN(const Metadata* metadata, LoadMetadata(index));
  ASSIGN_OR_RETURN(const std::span<const uint8_t> bytes, ReadBytes(index, buffer));
  Chunk::StringFallback fallback;
  if (chunks_[index].header.minor == 0)
    fallback = [this, index](uint64_t key) { return FindEarlierString(index, key); };
  return std::make_unique<Chunk>(bytes, chunks_[index].header, chunks_[index].origin, *metadata,
                                 std::move(fallback));
}

// JDK 8 remembers with a single bit which chunk its string pool belongs to. After two rotations
// with no pooled string between them, it uses keys that only an earlier chunk defines. Within one
// JVM, no key is ever used for two strings.
std::optional<std::string> ChunkLoader::FindEarlierString(size_t index, uint64_t key) {
  const std::lock_guard lock(strings_mutex_);
  const int jvm = chunks_[index].origin.jvm;
  for (; index > 0; --index) {
    if (chunks_[index - 1].origin.jvm != jvm) continue;
    std::optional<Strings>& strings = strings_of_[index - 1];
    if (!strings) strings = LoadStrings(index - 1);
    if (const auto found = strings->find(key); found != strings->end()) return found->second;
  }
  return std::nullopt;
}

// A chunk that cannot be read gives no strings; the caller counts the key as unresolved.
ChunkLoader::Strings ChunkLoader::LoadStrings(size_t index) {
  Strings strings;
  PageBuffer buffer(budget_);
  const StatusOr<std::unique_ptr<Chunk>> loaded = Load(index, buffer);
  if (!loaded.ok()) return strings;
  Chunk& chunk = **loaded;
  const Type* type = chunk.metadata().FindType("java.lang.String");
  if (type == nullptr) return strings;
  for (const auto& [key, offset] : chunk.pools().Entries(*type)) {
    if (std::optional<std::string> text = chunk.PooledString(key)) strings[key] = *std::move(text);
  }
  return strings;
}

}  // namespace jfrview
