#include "query/cache/chunk_reading.h"

#include <algorithm>

namespace jfrview {

std::shared_ptr<const ChunkReading> ChunkReading::Of(Chunk& chunk, ChunkResult& result,
                                                     std::span<const LeafName> names,
                                                     const ChunkReading* earlier, size_t room) {
  // For the reading's key, and its place in the cache.
  constexpr size_t kOverhead = 400;
  constexpr size_t kLeastBytesInRow = 12;
  auto reading = std::make_shared<ChunkReading>();
  reading->read_to_ = chunk.header().size;
  // One reading of it all would have spent no more than these together.
  reading->spent_ = chunk.spent() + (earlier != nullptr ? earlier->spent_ : 0);
  reading->is_final_ = chunk.header().finished;
  reading->damage_ = chunk.damage();
  if (reading->spent_ > Chunk::kAllowancePerByte * reading->read_to_ ||
      chunk.has_looked_elsewhere() || (!reading->is_final_ && !chunk.damage().losses.empty()))
    return nullptr;
  reading->metadata_ = chunk.metadata().fingerprint();
  reading->modified_ = chunk.bytes().file()->LastModified();
  reading->clock_ = chunk.location().corrected;
  reading->cut_ = result.cut;
  if (!reading->is_final_) {
    auto& missed = reading->missed_constants_ = chunk.pools().missed();
    if (earlier != nullptr)
      missed.insert(earlier->missed_constants_.begin(), earlier->missed_constants_.end());
  }
  size_t& size = reading->size_;
  size = sizeof(ChunkReading) + kOverhead +
         reading->missed_constants_.capacity() * (sizeof(ConstantPools::Name) + 1);
  reading->leaves_.reserve(std::ranges::count(result.is_unread, true));
  for (size_t leaf = 0; leaf < names.size() && size <= room; ++leaf) {
    if (!result.is_unread[leaf]) continue;
    ValueWriter out;
    if (Partial* partial = result.partials[leaf].get()) {
      if (partial->size() > (room - size) / kLeastBytesInRow) return nullptr;
      partial->Store(out);
    }
    Leaf& kept = reading->leaves_.emplace_back(names[leaf], std::move(out).Take());
    kept.bytes.shrink_to_fit();
    size += sizeof kept + kept.bytes.capacity();
  }
  return size <= room ? reading : nullptr;
}

bool ChunkReading::IsStartOf(Chunk& chunk, TimeRange window) const {
  if (metadata_ != chunk.metadata().fingerprint() || read_to_ > chunk.header().size ||
      !cut_.IsSameFor(window))
    return false;
  const CorrectedClock* clock = chunk.location().corrected.get();
  if (clock != clock_.get() && (clock == nullptr || clock_ == nullptr || *clock != *clock_))
    return false;
  if (is_final_) return IsAllOf(chunk) && modified_ == chunk.bytes().file()->LastModified();
  // An event can reach the file a flush before its constants do.
  return std::none_of(missed_constants_.begin(), missed_constants_.end(), [&](const auto& name) {
    return chunk.pools().FindHead(chunk.metadata().types()[name.first], name.second).ok();
  });
}

}  // namespace jfrview
