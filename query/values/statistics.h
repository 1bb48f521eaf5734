// What is computed from all values of a group at once. None of the lists may hold a null.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "query/values/value.h"

namespace jfrview {

// A duration is cut to whole nanoseconds.
Value AmountOf(double amount, ValueType type);

// Between the two values around rank (count + 1) * fraction, as the JDK takes it. Ranks go from 1,
// and there is one at least.
Value Percentile(uint64_t count, absl::FunctionRef<Value(uint64_t rank)> at_rank, double fraction,
                 ValueType type);
// The same. It reorders `values`.
Value Percentile(std::span<Value> values, double fraction, ValueType type);

// Periodic events come in batches, such as one for each class loader. Given when each group was
// last seen, this is the earliest time in the newest batch.
int64_t StartOfLastBatch(std::vector<int64_t> times);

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
