#include "parser/constant_pools.h"

#include <algorithm>

#include "parser/layout.h"
#include "parser/record.h"

namespace jfrview {

ByteReader ConstantPools::Find(const Type& type, uint64_t key) {
  const auto& offsets = OffsetsOf(type);
  const auto found = offsets.find(key);
  if (found == offsets.end()) return {};
  return ByteReader(chunk_.subspan(found->second));
}

void ConstantPools::Prefetch(const Type& type, std::span<const uint64_t> keys) {
  const auto& offsets = OffsetsOf(type);
  for (const uint64_t key : keys) offsets.prefetch(key);
  for (const uint64_t key : keys) {
    const auto found = offsets.find(key);
    if (found != offsets.end()) __builtin_prefetch(chunk_.data() + found->second);
  }
}

const absl::flat_hash_map<uint64_t, uint64_t>& ConstantPools::OffsetsOf(const Type& type) {
  if (!pools_.empty() && !pools_[type.index].offsets.empty()) return pools_[type.index].offsets;
  Pool& pool = PoolOf(type);
  pool.offsets.reserve(pool.entries.size());
  pool.offsets.insert(pool.entries.begin(), pool.entries.end());
  return pool.offsets;
}

ConstantPools::Pool& ConstantPools::PoolOf(const Type& type) {
  if (pools_.empty()) {
    pools_.resize(metadata_.types().size());
    bool reported = false;
    for (const ByteReader& checkpoint : FindCheckpoints()) {
      if (IndexCheckpoint(checkpoint) || std::exchange(reported, true)) continue;
      damage_.losses.push_back(
          fmt::format("the constants at byte {} are damaged, so some names may be missing or wrong",
                      checkpoint.position() - chunk_.data()));
    }
  }
  return pools_[type.index];
}

// Each checkpoint gives the distance back to the one before it. Returns them oldest first, each
// from its pool count on.
std::vector<ByteReader> ConstantPools::FindCheckpoints() {
  std::vector<ByteReader> checkpoints;
  uint64_t offset = header_.last_checkpoint_offset;
  // A checkpoint must end before the next begins, so no byte is indexed twice.
  uint64_t limit = chunk_.size();
  while (offset != 0) {
    std::optional<Record> record;
    if (offset >= ChunkHeader::kSize && offset < limit) {
      ByteReader in(chunk_.first(limit).subspan(offset));
      record = TakeRecord(in);
    }
    if (!record || record->type_id != Record::kCheckpoint) {
      damage_.losses.push_back(fmt::format(
          "the constants before byte {} cannot be found, so some names are missing", limit));
      break;
    }
    ByteReader& in = record->payload;
    in.SkipVarints(2);  // Start and duration.
    const uint64_t delta = in.Varint();
    in.Byte();  // Flags, which say nothing reliable about the pools.
    checkpoints.push_back(in);
    if (delta == 0) break;
    limit = offset;
    offset += delta;
  }
  std::reverse(checkpoints.begin(), checkpoints.end());
  return checkpoints;
}

// Entries have no length, so each must be skipped by its type's layout to find the next.
bool ConstantPools::IndexCheckpoint(ByteReader in) {
  for (uint64_t pools = in.Count(); pools > 0 && in.ok(); --pools) {
    const Type* type = metadata_.FindType(in.Varint());
    uint64_t entries = in.Count();
    if (entries == 0) continue;
    if (type == nullptr) return false;
    Pool& pool = pools_[type->index];
    for (; entries > 0; --entries) {
      const uint64_t key = in.Varint();
      const uint64_t offset = in.position() - chunk_.data();
      Skip(type->layout, in);
      if (!in.ok()) return false;
      pool.entries.emplace_back(key, offset);
    }
  }
  return in.ok();
}

}  // namespace jfrview
