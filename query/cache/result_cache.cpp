#include "query/cache/result_cache.h"

#include <algorithm>
#include <utility>

namespace jfrview {
namespace {

// Finding the oldest goes through them all.
constexpr size_t kMostEntries = 1000;

}  // namespace

ResultCache::Key ResultCache::KeyOf(const ChunkLocation& chunk) {
  return {chunk.path, chunk.offset, chunk.header.identity(), chunk.origin.jvm, chunk.origin.jvms};
}

LeafName ResultCache::NameOf(const std::string& fingerprint) {
  const MutexLock lock(mutex_);
  if (const auto known = names_.find(fingerprint); known != names_.end()) return known->second;
  LeafName name = std::make_shared<const std::string>(fingerprint);
  entries_size_ += name->size();
  return names_[*name] = name;
}

void ResultCache::Expect(size_t capacity) {
  const MutexLock lock(mutex_);
  capacity_ = capacity;
  last_used_ = Uptime();
}

std::vector<std::shared_ptr<const ChunkReading>> ResultCache::Find(const Key& key) const {
  const MutexLock lock(mutex_);
  std::vector<std::shared_ptr<const ChunkReading>> readings;
  for (auto [at, end] = entries_.equal_range(key); at != end; ++at)
    readings.push_back(at->second.reading);
  std::ranges::reverse(readings);
  return readings;
}

ResultCache::Entries::iterator ResultCache::Place(const Key& key, const ChunkReading* reading) {
  for (auto [at, end] = entries_.equal_range(key); at != end; ++at) {
    if (at->second.reading.get() == reading) return at;
  }
  return entries_.end();
}

void ResultCache::MarkUsed(const Key& key, const ChunkReading* reading) {
  const MutexLock lock(mutex_);
  if (const auto at = Place(key, reading); at != entries_.end()) at->second.used = Uptime();
}

void ResultCache::Drop(const Key& key, const ChunkReading* reading) {
  const MutexLock lock(mutex_);
  const auto at = Place(key, reading);
  if (at == entries_.end()) return;
  entries_size_ -= reading->MemoryUsed();
  entries_.erase(at);
}

// What this request has used makes no room: a window larger than the cache would otherwise push
// out each result just before it is needed.
size_t ResultCache::room() const {
  const MutexLock lock(mutex_);
  size_t used = 0;
  for (const auto& [key, entry] : entries_)
    used += entry.used >= trimmed_ ? entry.reading->MemoryUsed() : 0;
  return capacity_ - std::min(capacity_, used);
}

void ResultCache::Keep(const Key& key, std::shared_ptr<const ChunkReading> reading) {
  const MutexLock lock(mutex_);
  const size_t size = reading->MemoryUsed();
  while (entries_size_ + size > capacity_ || entries_.size() == kMostEntries) {
    if (!DropOldest(trimmed_)) return;
  }
  entries_.emplace(key, Entry{std::move(reading), Uptime()});
  entries_size_ += size;
}

void ResultCache::Count(uint64_t Counts::* count) {
  const MutexLock lock(mutex_);
  ++(counts_.*count);
}

bool ResultCache::DropOldest(absl::Duration before) {
  const auto oldest = std::min_element(entries_.begin(), entries_.end(), [](auto& a, auto& b) {
    return a.second.used < b.second.used;
  });
  if (oldest == entries_.end() || oldest->second.used >= before) return false;
  entries_size_ -= oldest->second.reading->MemoryUsed();
  entries_.erase(oldest);
  return true;
}

void ResultCache::Trim(absl::Duration since) {
  const MutexLock lock(mutex_);
  while (DropOldest(entries_size_ > capacity_ ? absl::InfiniteDuration() : since)) {
  }
  absl::erase_if(names_, [&](const auto& entry) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (entry.second.use_count() == 1) entries_size_ -= entry.first.size();
    return entry.second.use_count() == 1;
  });
  // The index of the open chunk serves any query, so results of earlier requests make way for it.
  const auto spare = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return capacity_ - std::min(capacity_, entries_size_);
  };
  if (last_used_ >= trimmed_) {
    chunks_size_ = chunks_.DropUnused();
    while (chunks_size_ > spare() && DropOldest(trimmed_)) {
    }
  }
  if (last_used_ < since || chunks_size_ > spare())
    chunks_size_ = chunks_.Shrink(last_used_ < since ? 0 : spare());
  trimmed_ = Uptime();
}

bool ResultCache::DropSome() {
  const MutexLock lock(mutex_);
  if (DropOldest(absl::InfiniteDuration())) return true;
  return std::exchange(chunks_size_, chunks_.Shrink(0)) != 0;
}

size_t ResultCache::MemoryUsed() const {
  const MutexLock lock(mutex_);
  return entries_size_ + chunks_size_;
}

ResultCache::Counts ResultCache::counts() const {
  const MutexLock lock(mutex_);
  return counts_;
}

}  // namespace jfrview
