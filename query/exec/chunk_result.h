#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "parser/format/chunk.h"
#include "parser/recording/window.h"
#include "query/exec/partial.h"
#include "query/plan/plan.h"

namespace jfrview {

// The plans of a request that read events. They all share one pass over each chunk.
struct Leaves {
  void Add(const Plan& plan);

  std::vector<const Plan*> plans;
  // The places in `plans` of those that read a type.
  absl::flat_hash_map<const Type*, std::vector<size_t>> by_type;
  Decoding decoding;
};

// Where a window has cut through the events of a chunk.
class WindowCut {
 public:
  bool Takes(int64_t time, TimeRange range) {
    if (range.Contains(time)) {
      taken_ = {std::min(taken_.earliest, time), std::max(taken_.latest, time)};
      return true;
    }
    if (time < range.earliest) widest_.earliest = std::max(widest_.earliest, time + 1);
    if (time > range.latest) widest_.latest = std::min(widest_.latest, time - 1);
    return false;
  }

  // Whether `range` would take the same of those events.
  bool IsSameFor(TimeRange range) const {
    return range.earliest >= widest_.earliest && range.earliest <= taken_.earliest &&
           range.latest <= widest_.latest && range.latest >= taken_.latest;
  }

 private:
  TimeRange taken_ = {INT64_MAX, INT64_MIN};
  // Takes none that were left out.
  TimeRange widest_;
};

// What the leaves make of one chunk, and all that this depends on. It refers to neither, so it can
// be kept, and be taken further when an open chunk has grown.
class ChunkResult {
 public:
  // Whether reading `chunk` from its start, up to where this has come, would give just this.
  bool IsStartOf(Chunk& chunk, const Window& window) const;
  bool IsAllOf(const Chunk& chunk) const {
    return read_to_ == chunk.header().size && is_final_ == chunk.header().finished;
  }

  // Adds the events that it does not have yet. After a failure it is unusable.
  Status ReadOn(Chunk& chunk, const Leaves& leaves, const Window& window, const Budget& budget);

  // By leaf; null where there are no events.
  std::span<const std::unique_ptr<Partial>> partials() const { return partials_; }
  const Damage& damage() const { return damage_; }

  // False if IsStartOf could not tell.
  bool can_be_kept() const { return can_be_kept_; }
  void Shrink();
  // An estimate that errs upwards. It stops counting once it is past `enough`.
  size_t MemoryUsed(size_t enough) const;

 private:
  friend class ChunkPass;

  std::vector<std::unique_ptr<Partial>> partials_;
  Damage damage_;
  uint64_t read_to_ = ChunkHeader::kSize;
  uint64_t spent_ = 0;
  bool is_final_ = false;
  bool can_be_kept_ = true;
  uint64_t metadata_ = 0;
  int64_t modified_ = 0;
  std::shared_ptr<const CorrectedClock> clock_;
  WindowCut cut_;
  absl::flat_hash_set<ConstantPools::Name> missed_constants_;
};

}  // namespace jfrview
