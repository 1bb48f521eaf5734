// What is computed from all values of a group at once. None of the lists may hold a null.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/value.h"

namespace jfrview {

// Between the two values around rank (n + 1) * fraction, as the JDK takes it. Reorders `values`,
// which is not empty.
Value Percentile(std::span<Value> values, double fraction, ValueType type);

// Of the population. `values` is not empty.
Value StandardDeviation(std::span<const Value> values, ValueType type);

// Periodic events come in batches, such as one for each class loader. Given when each group was
// last seen, this is the earliest time in the newest batch.
int64_t StartOfLastBatch(std::vector<int64_t> times);

}  // namespace jfrview
