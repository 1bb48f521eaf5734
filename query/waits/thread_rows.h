// What the tables about threads have in common.
#pragma once

#include <bitset>

#include <absl/container/flat_hash_map.h>

#include "query/tables/thread_tables.h"
#include "query/threads/places.h"
#include "query/threads/recent_spans.h"
#include "query/waits/thread_data.h"

namespace jfrview {

// Those that a query reads. The others stay null, so that rows which differ only in them merge.
using UsedColumns = std::bitset<kThreadColumns>;

struct ComputedTable {
  Table table;
  Notes notes;
};

Value PoolValue(const ThreadSpan& span);
// Whether it passes the options `thread` and `stack`.
bool IsSelected(const ThreadSpan& span, const ThreadData& data);
// The first kThreadColumns values of a row.
std::vector<Value> CommonValues(const ThreadSpan& span, const Place& place, int64_t time,
                                UsedColumns used);

// Sums the time of spans in the window, by their used columns and by the steps that they reach
// into.
class TimeSums {
 public:
  struct Sums {
    int64_t duration = 0;
    int64_t waits = 0;
    int64_t waiting = 0;
    int64_t longest = 0;
    Activity activity;
  };

  TimeSums(const ThreadData& data, UsedColumns used) : data_(data), used_(used) {}

  // Gives the sums of its last step, which last until the next call. Null if it is outside the
  // window or the selection.
  Sums* Add(const ThreadSpan& span, const Place& place);
  // With the columns of WaitsColumns(), or else those of ThreadTimeColumns().
  Table ToTable(bool has_waits) &&;

 private:
  const ThreadData& data_;
  const UsedColumns used_;
  // In the order in which they came, which does not depend on hashing.
  std::vector<Sums> sums_;
  absl::flat_hash_map<std::vector<Value>, size_t> places_;
  // A step, and its place in `sums_`.
  RecentSpans<std::pair<int64_t, size_t>> recent_;
};

}  // namespace jfrview
