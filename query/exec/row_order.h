#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/plan/plan.h"

namespace jfrview {

struct RowStamp {
  Activity activity;
  // Among the rows of its source.
  uint64_t place = 0;
};

// By some columns, then by time, and then by place, so it never depends on hashing or on threads.
struct RowOrder {
  bool Precedes(const Value* a, const RowStamp& of_a, const Value* b, const RowStamp& of_b) const;

  // The numbers of the rows, which have `width` values each. Only the first `needed` are sure to be
  // in order.
  std::vector<uint32_t> Sort(std::span<const Value> values, size_t width,
                             std::span<const RowStamp> stamps, size_t needed) const;

  std::vector<Plan::SortKey> keys;
  // The rows of a subquery keep its order instead.
  bool by_time = true;
};

}  // namespace jfrview
