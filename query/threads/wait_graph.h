// Who holds up whom, at one moment in one JVM.
#pragma once

#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "query/threads/places.h"

namespace jfrview {

struct PlacedThread {
  ThreadSpan span;
  const Place* place = nullptr;
  Value pool;
  Value waiting_for;
  // For how long it has been in its wait, if that is known.
  std::optional<int64_t> stayed;
  // It passes the options `thread` and `stack`.
  bool is_selected = true;
};

// Threads of one pool at one place.
struct ThreadGroup {
  // The one that has been there longest. Null if there are none.
  const PlacedThread* first = nullptr;
  int64_t count = 0;
};

// One edge of a tree. Its holders are the waiters of the nearest row above it that is less deep.
struct Blocking {
  int depth = 0;
  ThreadGroup holders;
  // In place of holders: the other end of a socket, or a file.
  std::string remote;
  Value resource;
  // Empty in a row that only names more suspects.
  ThreadGroup waiters;
  // The JVM says that they hold it. A pool or a future has only suspects.
  bool is_certain = false;
  bool is_in_cycle = false;
};

struct Holder {
  // Of several suspects, one of the largest group.
  const PlacedThread* thread = nullptr;
  bool is_certain = false;
  bool is_in_cycle = false;
};

// For each of `threads` that waits for another.
absl::flat_hash_map<const PlacedThread*, Holder> FindHolders(std::span<const PlacedThread> threads);

// Tree by tree: cycles first, then those that hold up the most. Each waiter is in one row at most.
// The rows point into `threads`.
std::vector<Blocking> FindBlockings(std::span<const PlacedThread> threads);

}  // namespace jfrview
