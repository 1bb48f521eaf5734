// The states that hold a list. state_column.h says what their functions do.
#pragma once

#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "query/state/state_column.h"
#include "query/values/statistics.h"

namespace jfrview {

struct ListState {
  void Add(const Aggregate& /*aggregate*/, const Value& value, Stamp stamp) {
    values.emplace_back(stamp, value);
  }
  void Merge(const Aggregate& aggregate, const ListState& later, uint64_t base);
  Value Result(const Aggregate& aggregate) const;
  void Store(ValueWriter& out) const;
  void Load(ValueLoader& in);

  std::vector<std::pair<Stamp, Value>> values;
};

// For any aggregate with DISTINCT.
struct DistinctState {
  void Add(const Aggregate& aggregate, const Value& value, Stamp stamp);
  void Merge(const Aggregate& aggregate, const DistinctState& later, uint64_t base);
  Value Result(const Aggregate& aggregate) const;
  void Store(ValueWriter& out) const;
  void Load(ValueLoader& in);

  // When each came first, or for LAST, last.
  absl::flat_hash_map<Value, Stamp> values;
};

// A rise goes by low points, so of a long series it keeps only the lowest value of each short step.
struct RiseState {
  static constexpr size_t kMostPoints = 4096;

  void Add(const Aggregate& aggregate, const Value& value, Stamp stamp);
  void Merge(const Aggregate& aggregate, const RiseState& later, uint64_t base);
  Value Result(const Aggregate& aggregate) const;
  void Store(ValueWriter& out) const;
  void Load(ValueLoader& in);
  void Coarsen();

  std::vector<TimedValue> points;
  // Steps are 2 to the power of this in nanoseconds. Negative while it has all values.
  int64_t step_bits = -1;
};

// For RUN_START and RUN_END.
struct RunState {
  void Add(const Aggregate& aggregate, const Value& value, Stamp stamp);
  void Merge(const Aggregate& aggregate, const RunState& later, uint64_t base);
  Value Result(const Aggregate& aggregate) const;
  void Store(ValueWriter& out) const;
  void Load(ValueLoader& in);
  void Join(int64_t gap);

  // The first and the last time of each. So many of them were left by the last Join.
  std::vector<std::pair<int64_t, int64_t>> runs;
  size_t joined = 0;
};

}  // namespace jfrview
