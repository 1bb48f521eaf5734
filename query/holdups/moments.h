// All threads and their holders at some rounds of the sampler, or at some thread dumps.
#pragma once

#include <map>

#include "query/holdups/wait_history.h"
#include "query/threads/wait_graph.h"

namespace jfrview {

struct Moment {
  std::vector<PlacedThread> threads;
  absl::flat_hash_map<const PlacedThread*, Holder> holders;
};

// Borrows both.
class Moments {
 public:
  Moments(const ThreadData& data, const AllWaits& history)
      : data_(data), history_(history), places_(data.decoding.own_code) {}

  // The last rounds in those seconds, oldest first. They last until the next call.
  StatusOr<std::vector<const Moment*>> LastIn(int first, int end);

 private:
  Status Read(std::span<const int64_t> times);

  const ThreadData& data_;
  const AllWaits& history_;
  Places places_;
  std::map<int64_t, Moment> by_time_;
};

}  // namespace jfrview
