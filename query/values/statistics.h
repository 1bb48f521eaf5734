// What is computed from all values of a group at once. None of the lists may hold a null.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "query/values/value.h"

namespace jfrview {

// Between the two values around rank (n + 1) * fraction, as the JDK takes it. Reorders `values`,
// which is not empty.
Value Percentile(std::span<Value> values, double fraction, ValueType type);

// Of the population. `values` is not empty.
Value StandardDeviation(std::span<const Value> values, ValueType type);

// Periodic events come in batches, such as one for each class loader. Given when each group was
// last seen, this is the earliest time in the newest batch.
int64_t StartOfLastBatch(std::vector<int64_t> times);

// The first and the last time of the longest stretch in which each is at most `gap` after the one
// before. Of equally long ones, the latest. `times` is not empty, and gets sorted.
std::pair<Value, Value> LongestRun(std::vector<Value>& times, int64_t gap);

struct TimedValue {
  int64_t time;
  Value value;
};

struct Rise {
  // The low points of the first and the last quarter of the time.
  Value from;
  Value to;
  // When it was last about as low as at first.
  int64_t start;
};

// Low points, since a heap or a pool goes up and down above what it cannot give back. Empty unless
// they rise to the end: neither a step nor a warm-up that levels off is a rise.
std::optional<Rise> FindRise(std::span<const TimedValue> series);

}  // namespace jfrview
