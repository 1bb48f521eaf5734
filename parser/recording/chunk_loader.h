#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/budget.h"
#include "base/mutex.h"
#include "base/page_buffer.h"
#include "parser/format/chunk.h"
#include "parser/recording/chunk_cache.h"
#include "parser/recording/recording.h"

namespace jfrview {

// A chunk's metadata record from its string table on. What comes before differs from chunk to
// chunk, and its id says nothing about the content.
StatusOr<std::string> ReadMetadataBytes(const ChunkLocation& chunk);

// Parses those bytes, if the budget has the memory for it.
StatusOr<std::shared_ptr<const Metadata>> ParseMetadata(const std::string& bytes,
                                                        const Budget& budget);

// Opens the chunks of one recording, for one request. Threads may share it.
// A DataError or NotFound concerns only the chunk asked for.
class ChunkLoader {
 public:
  // Borrows all. `cache` may be null.
  ChunkLoader(const Recording& recording, Budget& budget, ChunkCache* cache)
      : chunks_(recording.chunks),
        mapper_(cache == nullptr ? recording.mapper : nullptr),
        budget_(budget),
        parsed_(recording.parsed),
        cache_(cache != nullptr ? *cache : *parsed_),
        keeps_index_(cache != nullptr),
        metadata_of_(chunks_.size()),
        strings_of_(chunks_.size()) {}

  // Shares the metadata that `other` has parsed, and borrows it.
  explicit ChunkLoader(ChunkLoader& other)
      : chunks_(other.chunks_),
        mapper_(other.mapper_),
        budget_(other.budget_),
        cache_(other.cache_),
        keeps_index_(other.keeps_index_),
        metadata_of_(other.LoadedMetadata()),
        strings_of_(chunks_.size()) {}

  // Reads only the metadata record. Chunks with equal metadata share one object.
  StatusOr<const Metadata*> LoadMetadata(size_t index);

  // Brings the soundest copy of a chunk into memory whole. It borrows `buffer` and this loader.
  StatusOr<std::unique_ptr<Chunk>> Load(size_t index, PageBuffer& buffer);

  // A chunk that reads its file as it goes. It borrows this loader. What it gave holds only if
  // Close then succeeds, after which the chunk is unusable.
  StatusOr<std::unique_ptr<Chunk>> Open(size_t index) { return Open(index, chunks_[index]); }
  // The same, from one of its copies.
  StatusOr<std::unique_ptr<Chunk>> Open(size_t index, const ChunkLocation& chunk);
  Status Close(Chunk& chunk);

 private:
  using Strings = absl::flat_hash_map<uint64_t, std::string>;

  std::vector<const Metadata*> LoadedMetadata() {
    const MutexLock lock(metadata_mutex_);
    return metadata_of_;
  }
  Chunk::StringFallback FallbackFor(size_t index);
  std::optional<std::string> FindEarlierString(size_t index, uint64_t key);
  Strings LoadStrings(size_t index);

  std::span<const ChunkLocation> chunks_;
  // A kept index must not point into a mapping.
  Mapper mapper_;
  Budget& budget_;
  std::shared_ptr<ChunkCache> parsed_;
  ChunkCache& cache_;
  bool keeps_index_;

  Mutex metadata_mutex_;
  std::vector<const Metadata*> metadata_of_ ABSL_GUARDED_BY(metadata_mutex_);

  Mutex strings_mutex_;
  std::vector<std::optional<Strings>> strings_of_ ABSL_GUARDED_BY(strings_mutex_);
};

}  // namespace jfrview
