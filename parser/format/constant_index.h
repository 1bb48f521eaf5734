#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/arena.h"
#include "parser/format/chunk_bytes.h"
#include "parser/format/chunk_header.h"
#include "parser/format/damage.h"
#include "parser/format/key_table.h"
#include "parser/format/metadata.h"

namespace jfrview {

// A constant, as far as the index has it.
struct Constant {
  bool is_whole() const { return size <= held.size(); }

  // Null if there is no such constant. It may go on past the value. Arena::kSlack bytes after it
  // can be read.
  std::span<const uint8_t> held;
  // In the chunk.
  uint64_t offset = 0;
  // 0 where it need not be known.
  uint64_t size = 0;
};

// The constants of one chunk by type and key. It goes through the checkpoints only as far as the
// lookups need, and passes over those that hold another type alone, as stack traces' do.
//
// Of a chunk that is not in memory it keeps copies: small constants whole, and of a stack trace the
// top frames. It then refers to nothing, and can serve again when an open chunk has grown.
class ConstantIndex {
 public:
  struct Input {
    ChunkBytes& bytes;
    const ChunkHeader& header;
    const Metadata& metadata;
    Damage& damage;
  };

  // Key 0 is an ordinary key: some pools define it. Of two definitions of a key, the earlier one
  // counts. `input` is always the same chunk, with the same metadata.
  [[gnu::always_inline]] Constant Find(const Type& type, uint64_t key, const Input& input) {
    const uint8_t* found =
        type.index < pools_.size() ? Settled(pools_[type.index], key, input) : nullptr;
    if (found == nullptr) found = Search(type, key, input);
    return found != nullptr ? ConstantAt(found, input) : Constant();
  }

  // Starts fetching into the processor's cache those that it has indexed.
  void Prefetch(const Type& type, std::span<const uint64_t> keys) const;

  std::vector<uint64_t> Keys(const Type& type, const Input& input);

  // Finds all damage to the constants, and not only what lookups meet.
  void IndexEverything(const Input& input);

  // Indexes on several threads. Until EndSharing, lookups then change nothing, so threads may
  // share it. `input` must be read from a file.
  Status Share(bool with_traces, int threads, const Input& input);
  void EndSharing() { is_shared_ = false; }

  // Lets go of what only speeds up indexing.
  void Shrink() { stretch_ = {}; }
  size_t MemoryUsed() const;

 private:
  static constexpr size_t kAnyType = SIZE_MAX;

  struct Checkpoint {
    // From its count of pools on.
    uint64_t offset;
    uint64_t end;
    size_t only_type;
    bool indexed = false;
  };
  struct Pool {
    // Each points into the chunk if that is in memory, and otherwise at a copy.
    KeyTable constants;
    // The first checkpoint that may have more, and where it starts.
    size_t next = 0;
    uint64_t settled_below = 0;
    uint64_t indexed_bytes = 0;
  };

  // What precedes a copy.
  struct CopyHeader {
    uint64_t offset;
    uint32_t size;
    uint32_t held;
  };

  [[gnu::always_inline]] static Constant ConstantAt(const uint8_t* bytes, const Input& input) {
    const std::span<const uint8_t> whole = input.bytes.whole();
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(bytes) - reinterpret_cast<uintptr_t>(whole.data());
    if (offset < whole.size()) return {whole.subspan(offset), offset};
    const auto* header = reinterpret_cast<const CopyHeader*>(bytes) - 1;
    return {{bytes, header->held}, header->offset, header->size};
  }

  // Null unless no earlier definition can turn up.
  [[gnu::always_inline]] static const uint8_t* Settled(const Pool& pool, uint64_t key,
                                                       const Input& input) {
    const uint8_t* found = pool.constants.Find(key);
    return found != nullptr && ConstantAt(found, input).offset < pool.settled_below ? found
                                                                                    : nullptr;
  }

  const uint8_t* Search(const Type& type, uint64_t key, const Input& input);
  const uint8_t* Copy(std::span<const uint8_t> value, uint64_t offset, bool only_head);
  void FindNewCheckpoints(const Input& input);
  Checkpoint* NextCheckpoint(const Type& type);
  void IndexAll(const Type& type, const Input& input);
  void Index(Checkpoint& checkpoint, const Input& input);
  bool IndexPools(const Checkpoint& checkpoint, const Input& input);
  void Absorb(ConstantIndex& part, const Input& input);

  // Oldest first.
  std::vector<Checkpoint> checkpoints_;
  // Where the chunk's header said that the last of them is.
  uint64_t newest_ = 0;
  // By type index.
  std::vector<Pool> pools_;
  Arena pages_;
  Arena copies_;
  ChunkBytes::Stretch stretch_;
  uint64_t steps_ = 0;
  bool damage_is_reported_ = false;
  bool is_shared_ = false;
};

}  // namespace jfrview
