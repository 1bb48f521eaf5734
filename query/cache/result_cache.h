#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>

#include <absl/time/time.h>

#include "base/mutex.h"
#include "parser/recording/chunk_cache.h"
#include "query/exec/chunk_result.h"

namespace jfrview {

// What one request to a live JVM leaves for the next, so that it reads only what is new. An answer
// is the same with it as without. It serves one request at a time, whose threads may share it.
class ResultCache {
 public:
  struct Counts {
    // Chunks that were not read at all, read from where an earlier request stopped, and read whole.
    uint64_t reused = 0;
    uint64_t continued = 0;
    uint64_t read = 0;
  };

  // Equal for leaves that compute the same.
  static std::string NameOf(const Leaves& leaves);

  // Before each request that uses it. `capacity` is in bytes.
  void Expect(size_t capacity);

  // A result from which to read on; a new one if nothing fits.
  std::unique_ptr<ChunkResult> Take(const std::string& leaves, Chunk& chunk, const Window& window);
  void Keep(const std::string& leaves, const ChunkLocation& chunk,
            std::unique_ptr<ChunkResult> result);

  // After each request, and now and then. Lets go of what is over the capacity, and of what was
  // last used before `since`, by Uptime().
  void Trim(absl::Duration since);

  // Lets go of the least useful part. False if nothing was left.
  bool DropSome();

  ChunkCache& chunks() { return chunks_; }
  // An estimate that errs upwards.
  size_t MemoryUsed() const;
  Counts counts() const;

 private:
  // The leaves, the path, the offset, the chunk's identity, and its origin.
  using Key = std::tuple<std::shared_ptr<const std::string>, std::string, uint64_t,
                         ChunkHeader::Identity, int, int>;
  struct Entry {
    std::unique_ptr<ChunkResult> result;
    size_t size;
    absl::Duration used;
  };

  Key KeyOf(const std::string& leaves, const ChunkLocation& chunk)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool DropOldest(absl::Duration before) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  mutable Mutex mutex_;
  size_t capacity_ ABSL_GUARDED_BY(mutex_) = 0;
  ChunkCache chunks_;
  size_t chunks_size_ ABSL_GUARDED_BY(mutex_) = 0;
  // Each once, as they can be long.
  std::vector<std::shared_ptr<const std::string>> names_ ABSL_GUARDED_BY(mutex_);
  std::map<Key, Entry> entries_ ABSL_GUARDED_BY(mutex_);
  size_t entries_size_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Duration trimmed_ ABSL_GUARDED_BY(mutex_);
  absl::Duration last_used_ ABSL_GUARDED_BY(mutex_);
  Counts counts_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
