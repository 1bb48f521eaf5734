#include "query/cache/cached_pass.h"

#include <algorithm>

#include "query/exec/chunk_slices.h"

namespace jfrview {

CachedPass::CachedPass(ResultCache& cache, const Leaves& leaves,
                       std::span<const std::string> fingerprints)
    : cache_(cache), leaves_(leaves) {
  for (const std::string& fingerprint : fingerprints) {
    names_.push_back(cache.NameOf(fingerprint));
    leaf_by_name_[names_.back().get()] = names_.size() - 1;
  }
}

size_t CachedPass::CountLeavesIn(const ChunkReading& reading, const ChunkResult& result) const {
  return std::ranges::count_if(reading.leaves(), [&](const ChunkReading::Leaf& kept) {
    const auto leaf = leaf_by_name_.find(kept.name.get());
    return leaf != leaf_by_name_.end() && result.is_unread[leaf->second];
  });
}

// It is not known which leaf has met the damage, and counts of lost events cannot be added up.
bool CachedPass::HasSameDamage(const ChunkReading& reading, size_t useful) const {
  const Damage& damage = reading.damage();
  if (!damage.losses.empty() || damage.short_events != 0)
    return useful == reading.leaves().size() && useful == names_.size();
  return damage.unresolved_constants == 0 || useful == reading.leaves().size();
}

Status CachedPass::Load(const ChunkReading& reading, bool is_whole, ChunkResult& result) const {
  for (const ChunkReading::Leaf& kept : reading.leaves()) {
    const auto found = leaf_by_name_.find(kept.name.get());
    if (found == leaf_by_name_.end() || !result.is_unread[found->second]) continue;
    const size_t leaf = found->second;
    result.is_unread[leaf] = !is_whole;
    if (kept.bytes.empty()) continue;
    ValueLoader in(kept.bytes);
    result.partials[leaf] = Partial::For(*leaves_.plans[leaf]);
    result.partials[leaf]->Load(in);
    if (!in.ok()) return absl::InternalError("the cache is damaged. Ask again with cache=clear");
  }
  return OkStatus();
}

StatusOr<absl::AnyInvocable<void()>> CachedPass::Read(Chunk& chunk, int threads,
                                                      const Budget& budget, ChunkResult& result) {
  const ResultCache::Key key = ResultCache::KeyOf(chunk.location());
  std::vector<std::shared_ptr<const ChunkReading>> readings = cache_.Find(key);
  // Those that have all of the chunk come first.
  std::ranges::partition(readings, [&](const auto& one) { return one->IsAllOf(chunk); });
  size_t unread = names_.size();
  Damage kept_damage;
  std::shared_ptr<const ChunkReading> earlier;
  for (const std::shared_ptr<const ChunkReading>& reading : readings) {
    const size_t useful = CountLeavesIn(*reading, result);
    if (useful == 0 || !HasSameDamage(*reading, useful)) continue;
    const bool is_whole = reading->IsAllOf(chunk);
    if (!is_whole && useful != unread) continue;
    if (!reading->IsStartOf(chunk, leaves_.window)) {
      if (useful == reading->leaves().size()) cache_.Drop(key, reading.get());
      continue;
    }
    RETURN_IF_ERROR(Load(*reading, is_whole, result));
    if (!is_whole) {
      earlier = reading;
      break;
    }
    cache_.MarkUsed(key, reading.get());
    kept_damage.Add(reading->damage());
    unread -= useful;
  }
  cache_.Count(unread == 0          ? &ResultCache::Counts::reused
               : earlier != nullptr ? &ResultCache::Counts::continued
                                    : &ResultCache::Counts::read);
  if (earlier != nullptr) {
    result.unread_from = earlier->read_to();
    result.cut = earlier->cut();
    chunk.damage().Add(earlier->damage());
    if (unread == earlier->leaves().size()) cache_.Drop(key, earlier.get());
  }
  RETURN_IF_ERROR(ReadChunk(chunk, leaves_, threads, budget, result));
  std::shared_ptr<const ChunkReading> fresh =
      unread != 0 ? ChunkReading::Of(chunk, result, names_, earlier.get(), cache_.room()) : nullptr;
  chunk.damage().Add(kept_damage);
  return [this, key, fresh = std::move(fresh)] {
    if (fresh != nullptr) cache_.Keep(key, fresh);
  };
}

}  // namespace jfrview
