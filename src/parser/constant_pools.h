#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "parser/byte_reader.h"
#include "parser/chunk_header.h"
#include "parser/damage.h"
#include "parser/metadata.h"

namespace jfrview {

// Where each constant of one chunk is stored. Nothing is decoded here. The first lookup walks the
// checkpoints, and a pool is hashed on its own first lookup. Borrows its arguments; one thread.
class ConstantPools {
 public:
  ConstantPools(std::span<const uint8_t> chunk, const ChunkHeader& header, const Metadata& metadata,
                Damage& damage)
      : chunk_(chunk), header_(header), metadata_(metadata), damage_(damage) {}

  // A reader that starts at the value, which is known to be whole; a failed one if there is none.
  // Key 0 is an ordinary key: some pools define it. Of two definitions of a key, the earlier one
  // counts.
  ByteReader Find(const Type& type, uint64_t key);

  // Starts fetching these constants into the processor's cache.
  void Prefetch(const Type& type, std::span<const uint64_t> keys);

  // The keys and offsets of a pool, in the order of their definition.
  std::span<const std::pair<uint64_t, uint64_t>> Entries(const Type& type) {
    return PoolOf(type).entries;
  }

 private:
  struct Pool {
    std::vector<std::pair<uint64_t, uint64_t>> entries;
    absl::flat_hash_map<uint64_t, uint64_t> offsets;
  };

  Pool& PoolOf(const Type& type);
  const absl::flat_hash_map<uint64_t, uint64_t>& OffsetsOf(const Type& type);
  std::vector<ByteReader> FindCheckpoints();
  bool IndexCheckpoint(ByteReader in);

  std::span<const uint8_t> chunk_;
  const ChunkHeader& header_;
  const Metadata& metadata_;
  Damage& damage_;
  // By type index; empty until the first lookup.
  std::vector<Pool> pools_;
};

}  // namespace jfrview
