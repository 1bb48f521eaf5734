#pragma once

#include <memory>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "base/mutex.h"
#include "parser/format/chunk_location.h"
#include "parser/format/constant_index.h"
#include "parser/format/metadata.h"

namespace jfrview {

// What is worth keeping of a live repository from one request to the next, whatever they ask:
// parsed metadata, and the index of the open chunk's constants. Threads may share it.
class ChunkCache {
 public:
  // Null if these bytes have not been parsed.
  std::shared_ptr<const Metadata> FindMetadata(const std::string& bytes);
  // Gives the one that it keeps, which another thread may have brought first.
  std::shared_ptr<const Metadata> KeepMetadata(const std::string& bytes,
                                               std::shared_ptr<const Metadata> metadata);

  // An empty one, unless the index of this chunk was kept.
  std::unique_ptr<ConstantIndex> TakeIndex(const ChunkLocation& chunk, const Metadata& metadata);
  void KeepIndex(const ChunkLocation& chunk, const Metadata& metadata,
                 std::unique_ptr<ConstantIndex> index);

  // Both are for between requests, and give the bytes that it still holds. The first lets go of
  // what no request has used since its last call, and the second of what is over `bytes`.
  size_t DropUnused();
  size_t Shrink(size_t bytes);

 private:
  struct KeptMetadata {
    std::shared_ptr<const Metadata> metadata;
    bool used = true;
  };

  Mutex mutex_;
  absl::flat_hash_map<std::string, KeptMetadata> metadata_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<ConstantIndex> index_ ABSL_GUARDED_BY(mutex_);
  ChunkLocation indexed_chunk_ ABSL_GUARDED_BY(mutex_);
  uint64_t indexed_metadata_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace jfrview
