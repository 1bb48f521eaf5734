// Whether the Java heap has room for what the agent would do. Finding out takes none of it.
// docs/safety.md has the measurements behind the numbers.
#pragma once

#include <cstdint>

#include <absl/functional/function_ref.h>

#include "agent/jvm/hotspot.h"
#include "agent/jvm/java_calls.h"

namespace jfrview {

// Only the agent's Java thread uses it.
class JavaHeap {
 public:
  JavaHeap(const JavaEnv& env, const HotSpot& hotspot);

  // Then any allocation could cause collections, or an OutOfMemoryError that ends the JVM or leaves
  // the recorder half way through a rotation. Ask several times a second, so that it sees the heap
  // soon after each collection.
  bool IsFull();

  // Of the old generation, if the collector says.
  double ShareInUse() const;

  // Counts as full for a while if `failure` is an OutOfMemoryError.
  void CheckForOutOfMemory(const Status& failure);

  // Fails, with the figures, unless there is room to start a recording now.
  Status CheckRoomToStart() const { return CheckRoom(RoomToStart()); }

  // The same, but first watches a small heap for half a second, and for up to three while it fills.
  Status WatchForRoom(absl::FunctionRef<bool()> is_stopping) const;

 private:
  struct Usage {
    int64_t most = 0;
    int64_t free = 0;
  };

  Usage ReadUsage() const;
  int64_t FreeInOldGeneration() const;
  int64_t RoomToStart() const;
  Status CheckRoom(int64_t room) const;

  JavaEnv env_;
  int64_t needed_;
  // What the collector counts as free, but cannot give out.
  int64_t unusable_bytes_ = 0;
  double unusable_share_ = 0;
  // Null unless the old generation has a fixed limit.
  const volatile int64_t* old_used_ = nullptr;
  const volatile int64_t* old_limit_ = nullptr;
  const volatile int64_t* old_collections_ = nullptr;
  // Under G1, where it can have all of the heap.
  const volatile int64_t* tenured_ = nullptr;
  int64_t collections_seen_ = 0;
  int64_t free_after_collection_ = INT64_MAX;
  // By Uptime().
  absl::Duration full_until_;
};

}  // namespace jfrview
