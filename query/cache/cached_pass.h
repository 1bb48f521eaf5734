#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "parser/recording/scan.h"
#include "query/cache/result_cache.h"

namespace jfrview {

// Reads of each chunk only what the cache lacks. Borrows its arguments. Threads may share it.
class CachedPass {
 public:
  // With the fingerprint of each leaf.
  CachedPass(ResultCache& cache, const Leaves& leaves, std::span<const std::string> fingerprints);

  // As ReadChunk. Gives the step that keeps the result, for once the chunk has proved sound.
  StatusOr<absl::AnyInvocable<void()>> Read(Chunk& chunk, int threads, const Budget& budget,
                                            ChunkResult& result);

 private:
  // Of those that are unread.
  size_t CountLeavesIn(const ChunkReading& reading, const ChunkResult& result) const;
  // Whether reading only so many of its leaves would have met the same.
  bool HasSameDamage(const ChunkReading& reading, size_t useful) const;
  Status Load(const ChunkReading& reading, bool is_whole, ChunkResult& result) const;

  ResultCache& cache_;
  const Leaves& leaves_;
  std::vector<LeafName> names_;
  absl::flat_hash_map<const std::string*, size_t> leaf_by_name_;
};

}  // namespace jfrview
