#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "query/exec/chunk_pass.h"

namespace jfrview {

// A leaf's fingerprint. Equal ones are the same object.
using LeafName = std::shared_ptr<const std::string>;

// What one pass has made of a chunk for some leaves, as bytes, and all that this depends on. It
// refers to no chunk or plan, so it can be kept, and be taken further when an open chunk has grown.
class ChunkReading {
 public:
  struct Leaf {
    LeafName name;
    // Empty if there were no events.
    std::string bytes;
  };

  // Of the leaves that were unread. `earlier` is what the pass went on from, if anything. Null if
  // it would take more than `room`, or if IsStartOf could not tell.
  static std::shared_ptr<const ChunkReading> Of(Chunk& chunk, ChunkResult& result,
                                                std::span<const LeafName> names,
                                                const ChunkReading* earlier, size_t room);

  // Whether reading `chunk` from its start, up to where this has come, would give just this.
  bool IsStartOf(Chunk& chunk, TimeRange window) const;
  bool IsAllOf(const Chunk& chunk) const {
    return read_to_ == chunk.header().size && is_final_ == chunk.header().finished;
  }

  std::span<const Leaf> leaves() const { return leaves_; }
  uint64_t read_to() const { return read_to_; }
  const WindowCut& cut() const { return cut_; }
  const Damage& damage() const { return damage_; }
  size_t MemoryUsed() const { return size_; }

 private:
  std::vector<Leaf> leaves_;
  size_t size_ = 0;
  uint64_t read_to_ = 0;
  uint64_t spent_ = 0;
  bool is_final_ = false;
  Damage damage_;
  uint64_t metadata_ = 0;
  int64_t modified_ = 0;
  std::shared_ptr<const CorrectedClock> clock_;
  WindowCut cut_;
  absl::flat_hash_set<ConstantPools::Name> missed_constants_;
};

}  // namespace jfrview
