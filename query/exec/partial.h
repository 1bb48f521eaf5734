#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "base/budget.h"
#include "query/plan/plan.h"

namespace jfrview {

// The stored rows of a plan for some of the events, such as those of one chunk. It holds nothing
// of the chunk or of the plan, so it can outlive both. Each `plan` must compute the same.
class Partial {
 public:
  explicit Partial(const Plan& plan)
      : key_count_(plan.keys.size()),
        aggregate_count_(plan.aggregates.size()),
        grouped_(plan.grouped),
        groups_(0, {}, SameKeys{this}) {}
  Partial(const Partial&) = delete;
  Partial& operator=(const Partial&) = delete;

  // The stored row that an event belongs to: its group, or a new row if the plan has no groups.
  size_t RowFor(const Plan& plan, Row& event);

  // For a plan with an each_key: all the rows that an event belongs to, in place of those in
  // `rows`.
  void RowsFor(const Plan& plan, Row& event, std::vector<size_t>& rows);

  // Notes that events have been added to the row, and gives its accumulators.
  Accumulator* Touch(size_t row, Activity activity) {
    activity_[row].Add(activity);
    return accumulators_.data() + row * aggregate_count_;
  }

  // `later` holds events that were stored after these.
  Status Merge(const Plan& plan, const Partial& later, const Budget& budget);

  // By row.
  std::span<const Activity> activity() const { return activity_; }
  std::span<const Value> KeysOf(size_t row) const {
    return {keys_.data() + row * key_count_, key_count_};
  }
  std::span<const Accumulator> AccumulatorsOf(size_t row) const {
    return {accumulators_.data() + row * aggregate_count_, aggregate_count_};
  }

  // Leaves it fit only to be read or merged into another.
  void Shrink();
  // An estimate that errs upwards. It stops counting once it is past `enough`.
  size_t MemoryUsed(size_t enough) const;

 private:
  struct Group {
    size_t hash;
    size_t row;
  };
  struct HashOfGroup {
    size_t operator()(const Group& group) const { return group.hash; }
  };
  struct SameKeys {
    const Partial* partial;
    bool operator()(const Group& a, const Group& b) const;
  };

  size_t PlaceLastKeys();

  size_t key_count_;
  size_t aggregate_count_;
  bool grouped_;
  // Row after row.
  std::vector<Value> keys_;
  std::vector<Accumulator> accumulators_;
  std::vector<Activity> activity_;
  absl::flat_hash_set<Group, HashOfGroup, SameKeys> groups_;
};

}  // namespace jfrview
