#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "base/budget.h"
#include "query/plan.h"
#include "query/table.h"

namespace jfrview {

// The stored rows of a plan for some of the events, such as those of one chunk. It holds nothing
// of the chunk itself. Borrows the plan.
class Partial {
 public:
  explicit Partial(const Plan& plan) : plan_(plan), groups_(0, HashKeys{this}, SameKeys{this}) {}
  Partial(const Partial&) = delete;
  Partial& operator=(const Partial&) = delete;

  // The stored row that an event belongs to: its group, or a new row if the plan has no groups.
  size_t RowFor(Row& event);
  void Accumulate(size_t row, Row& event, int64_t time);

  // `later` holds events that were stored after these, and is left unusable.
  Status Merge(Partial& later, const Budget& budget);

  // Leaves this unusable.
  StatusOr<Table> Finish(const Budget& budget);

 private:
  struct Stored {
    size_t row;
    // First its slots, then its outputs.
    std::vector<Value> values;
  };
  struct HashKeys {
    const Partial* partial;
    size_t operator()(size_t row) const;
  };
  struct SameKeys {
    const Partial* partial;
    bool operator()(size_t a, size_t b) const;
  };

  std::span<Value> KeysOf(size_t row) {
    return std::span(keys_).subspan(row * plan_.keys.size(), plan_.keys.size());
  }
  std::span<const Value> KeysOf(size_t row) const {
    return std::span(keys_).subspan(row * plan_.keys.size(), plan_.keys.size());
  }
  size_t PlaceLastKeys();
  StatusOr<std::vector<Stored>> StoredRows(const Budget& budget) const;
  void AddTotals(std::vector<Stored>& rows) const;
  bool Precedes(const Stored& a, const Stored& b) const;

  const Plan& plan_;
  // Row after row.
  std::vector<Value> keys_;
  std::vector<Accumulator> accumulators_;
  // The end of each row's newest event.
  std::vector<int64_t> times_;
  absl::flat_hash_set<size_t, HashKeys, SameKeys> groups_;
};

}  // namespace jfrview
