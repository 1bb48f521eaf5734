// One pass over a chunk for all the plans of a request that read events.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "parser/format/chunk.h"
#include "query/exec/partial.h"
#include "query/plan/plan.h"

namespace jfrview {

struct Leaves {
  void Add(const Plan& plan);

  std::vector<const Plan*> plans;
  // The places in `plans` of those that read a type.
  absl::flat_hash_map<const Type*, std::vector<size_t>> by_type;
  Decoding decoding;
  std::shared_ptr<SpillFile> spill;
  TimeRange window;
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

  // For more events of the same chunk.
  void Add(const WindowCut& other) {
    taken_ = {std::min(taken_.earliest, other.taken_.earliest),
              std::max(taken_.latest, other.taken_.latest)};
    widest_ = {std::max(widest_.earliest, other.widest_.earliest),
               std::min(widest_.latest, other.widest_.latest)};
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

// What the leaves make of one chunk, and what is left to do.
struct ChunkResult {
  explicit ChunkResult(size_t leaves) : partials(leaves), is_unread(leaves, true) {}

  // By leaf; null where there are no events.
  std::vector<std::unique_ptr<Partial>> partials;
  // By leaf: whether it lacks the events from `unread_from` on.
  std::vector<bool> is_unread;
  uint64_t unread_from = ChunkHeader::kSize;
  // For those leaves.
  WindowCut cut;
};

// Adds the events that start from `from` up to `to` to the leaves that are unread.
Status ReadRecords(Chunk& chunk, uint64_t from, uint64_t to, const Leaves& leaves,
                   const Budget& budget, ChunkResult& result);

}  // namespace jfrview
