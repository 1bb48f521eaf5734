#pragma once

#include <cstdint>
#include <utility>

namespace jfrview {

// A start and an end, in nanoseconds since 1970.
using TimeSpan = std::pair<int64_t, int64_t>;

// With both its ends.
struct TimeRange {
  bool Contains(int64_t time) const { return time >= earliest && time <= latest; }
  bool is_everything() const { return earliest == INT64_MIN && latest == INT64_MAX; }

  int64_t earliest = INT64_MIN;
  int64_t latest = INT64_MAX;
};

}  // namespace jfrview
