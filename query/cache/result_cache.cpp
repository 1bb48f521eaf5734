#include "query/cache/result_cache.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "query/plan/plan_fingerprint.h"

namespace jfrview {
namespace {

// For an entry's key and its place in the map.
constexpr size_t kEntryOverhead = 400;
// Finding the oldest goes through them all.
constexpr size_t kMostEntries = 1000;

}  // namespace

std::string ResultCache::NameOf(const Leaves& leaves) {
  std::string name = leaves.decoding.mask_secrets ? "masked " : "plain ";
  absl::StrAppend(&name, leaves.decoding.stack_pattern.size(), ":", leaves.decoding.stack_pattern);
  const OwnCode& own = leaves.decoding.own_code;
  absl::StrAppend(&name, own.is_given ? "=" : "~", absl::StrJoin(own.patterns, " "), "\n");
  for (const Plan* plan : leaves.plans) name += PlanFingerprint(*plan);
  return name;
}

void ResultCache::Expect(size_t capacity) {
  const MutexLock lock(mutex_);
  capacity_ = capacity;
  last_used_ = Uptime();
}

ResultCache::Key ResultCache::KeyOf(const std::string& leaves, const ChunkLocation& chunk) {
  auto name = std::find_if(names_.begin(), names_.end(),
                           [&](const auto& known) { return *known == leaves; });
  if (name == names_.end()) {
    name = names_.insert(name, std::make_shared<const std::string>(leaves));
    entries_size_ += leaves.size();
  }
  return {*name,
          chunk.path,
          chunk.offset,
          chunk.header.identity(),
          chunk.origin.jvm,
          chunk.origin.jvms};
}

std::unique_ptr<ChunkResult> ResultCache::Take(const std::string& leaves, Chunk& chunk,
                                               const Window& window) {
  std::unique_ptr<ChunkResult> result;
  MutexLock lock(mutex_);
  if (auto node = entries_.extract(KeyOf(leaves, chunk.location()))) {
    entries_size_ -= node.mapped().size;
    result = std::move(node.mapped().result);
  }
  lock.Unlock();
  const bool fits = result != nullptr && result->IsStartOf(chunk, window);
  lock.Lock();
  ++(fits ? (result->IsAllOf(chunk) ? counts_.reused : counts_.continued) : counts_.read);
  lock.Unlock();
  return fits ? std::move(result) : std::make_unique<ChunkResult>();
}

// What this request has used makes no room: a window larger than the cache would otherwise push
// out each result just before it is needed.
void ResultCache::Keep(const std::string& leaves, const ChunkLocation& chunk,
                       std::unique_ptr<ChunkResult> result) {
  MutexLock lock(mutex_);
  const size_t capacity = capacity_;
  lock.Unlock();
  if (!result->can_be_kept() || result->MemoryUsed(capacity) > capacity) return;
  result->Shrink();
  const size_t size = result->MemoryUsed(capacity) + kEntryOverhead;
  lock.Lock();
  Key key = KeyOf(leaves, chunk);
  while (entries_size_ + size > capacity_ || entries_.size() == kMostEntries) {
    if (!DropOldest(trimmed_)) return;
  }
  if (entries_.try_emplace(std::move(key), Entry{std::move(result), size, Uptime()}).second)
    entries_size_ += size;
}

bool ResultCache::DropOldest(absl::Duration before) {
  const auto oldest = std::min_element(entries_.begin(), entries_.end(), [](auto& a, auto& b) {
    return a.second.used < b.second.used;
  });
  if (oldest == entries_.end() || oldest->second.used >= before) return false;
  entries_size_ -= oldest->second.size;
  entries_.erase(oldest);
  return true;
}

void ResultCache::Trim(absl::Duration since) {
  const MutexLock lock(mutex_);
  while (DropOldest(entries_size_ > capacity_ ? absl::InfiniteDuration() : since)) {
  }
  std::erase_if(names_, [&](const auto& name) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (name.use_count() == 1) entries_size_ -= name->size();
    return name.use_count() == 1;
  });
  // The index of the open chunk serves any query, so results of earlier requests make way for it.
  const auto room = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return capacity_ - std::min(capacity_, entries_size_);
  };
  if (last_used_ >= trimmed_) {
    chunks_size_ = chunks_.DropUnused();
    while (chunks_size_ > room() && DropOldest(trimmed_)) {
    }
  }
  if (last_used_ < since || chunks_size_ > room())
    chunks_size_ = chunks_.Shrink(last_used_ < since ? 0 : room());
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
