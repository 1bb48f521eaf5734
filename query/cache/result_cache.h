#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>

#include <absl/container/flat_hash_map.h>
#include <absl/time/time.h>

#include "base/mutex.h"
#include "parser/recording/chunk_cache.h"
#include "query/cache/chunk_reading.h"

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

  // The path, the offset, the chunk's identity, and its origin.
  using Key = std::tuple<std::string, uint64_t, ChunkHeader::Identity, int, int>;
  static Key KeyOf(const ChunkLocation& chunk);

  LeafName NameOf(const std::string& fingerprint);

  // Before each request that uses it. `capacity` is in bytes.
  void Expect(size_t capacity);

  // The newest first.
  std::vector<std::shared_ptr<const ChunkReading>> Find(const Key& key) const;
  void MarkUsed(const Key& key, const ChunkReading* reading);
  void Drop(const Key& key, const ChunkReading* reading);
  // The most that it could keep now.
  size_t room() const;
  void Keep(const Key& key, std::shared_ptr<const ChunkReading> reading);
  void Count(uint64_t Counts::* count);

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
  struct Entry {
    std::shared_ptr<const ChunkReading> reading;
    absl::Duration used;
  };
  using Entries = std::multimap<Key, Entry>;

  Entries::iterator Place(const Key& key, const ChunkReading* reading)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool DropOldest(absl::Duration before) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  mutable Mutex mutex_;
  size_t capacity_ ABSL_GUARDED_BY(mutex_) = 0;
  ChunkCache chunks_;
  size_t chunks_size_ ABSL_GUARDED_BY(mutex_) = 0;
  // Each once, as they can be long.
  absl::flat_hash_map<std::string_view, LeafName> names_ ABSL_GUARDED_BY(mutex_);
  Entries entries_ ABSL_GUARDED_BY(mutex_);
  size_t entries_size_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Duration trimmed_ ABSL_GUARDED_BY(mutex_);
  absl::Duration last_used_ ABSL_GUARDED_BY(mutex_);
  Counts counts_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
