#include "parser/recording/chunk_cache.h"

#include <utility>

namespace jfrview {

std::shared_ptr<const Metadata> ChunkCache::FindMetadata(const std::string& bytes) {
  const MutexLock lock(mutex_);
  const auto found = metadata_.find(bytes);
  if (found == metadata_.end()) return nullptr;
  found->second.used = true;
  return found->second.metadata;
}

std::shared_ptr<const Metadata> ChunkCache::KeepMetadata(const std::string& bytes,
                                                         std::shared_ptr<const Metadata> metadata) {
  const MutexLock lock(mutex_);
  return metadata_.emplace(bytes, KeptMetadata{std::move(metadata)}).first->second.metadata;
}

std::unique_ptr<ConstantIndex> ChunkCache::TakeIndex(const ChunkLocation& chunk,
                                                     const Metadata& metadata) {
  const MutexLock lock(mutex_);
  const bool fits = index_ != nullptr && chunk.path == indexed_chunk_.path &&
                    chunk.header.identity() == indexed_chunk_.header.identity() &&
                    chunk.header.size >= indexed_chunk_.header.size &&
                    metadata.fingerprint() == indexed_metadata_;
  return fits ? std::move(index_) : std::make_unique<ConstantIndex>();
}

void ChunkCache::KeepIndex(const ChunkLocation& chunk, const Metadata& metadata,
                           std::unique_ptr<ConstantIndex> index) {
  index->Shrink();
  const MutexLock lock(mutex_);
  index_ = std::move(index);
  indexed_chunk_ = {.path = chunk.path, .header = chunk.header};
  indexed_metadata_ = metadata.fingerprint();
}

size_t ChunkCache::DropUnused() {
  {
    const MutexLock lock(mutex_);
    absl::erase_if(metadata_, [](auto& entry) { return !std::exchange(entry.second.used, false); });
  }
  return Shrink(SIZE_MAX);
}

size_t ChunkCache::Shrink(size_t bytes) {
  const MutexLock lock(mutex_);
  size_t held = 0;
  const auto fits = [&](size_t size) {
    if (size > bytes - held) return false;
    held += size;
    return true;
  };
  absl::erase_if(metadata_, [&](auto& entry) {
    return !fits(entry.first.size() + entry.second.metadata->MemoryUsed());
  });
  if (index_ != nullptr && !fits(index_->MemoryUsed())) index_ = nullptr;
  return held;
}

}  // namespace jfrview
