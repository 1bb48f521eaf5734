// Follows each excess through the wait graph to its root, and joins those that share one.
#pragma once

#include "query/holdups/excess.h"

namespace jfrview {

// Threads that do the same.
struct Party {
  bool is_stuck() const;

  Place place;
  ThreadSpan example;
  // At the last round if they are stuck, and otherwise on average. Zero if it is not known.
  double threads = 0;
  std::optional<double> usual_threads;
  // Of the one that has been there longest at the last round.
  std::optional<int64_t> stayed;
  // No thread of their pool does anything else.
  bool fills_pool = false;
  // Their own wait is an excess.
  bool is_excess = false;
  // See AllWaits for both.
  Value caller;
  bool is_own_client = false;
  // Some are of another pool than `example`, or came another way.
  bool has_other_pools = false;
  bool has_other_paths = false;
};

struct Holdup {
  Party root;
  // The largest first. Empty if the root holds up nobody.
  std::vector<Party> waiters;
  // The site of the JVM's own clients that it keeps waiting, if there are any.
  Value client;
  // If nobody is seen to use what is waited for: the sites and callers that take it.
  std::vector<Value> takers;
  bool is_certain = true;
  bool is_cycle = false;
  bool is_minor = false;
  // Seconds of the history.
  int first = 0;
  int end = 0;
  bool is_ongoing = false;
};

StatusOr<std::vector<Holdup>> FindHoldups(const ThreadData& data, const AllWaits& history,
                                          std::span<const Excess> excesses);

}  // namespace jfrview
