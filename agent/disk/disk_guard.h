// Watches the repository's disk on a thread of its own, which never calls into Java. So the open
// chunk keeps its reserve, and new chunks are made private, even while the recorder thread is stuck
// in the JVM. Only stopping the recording needs Java, and OwnRecording does that.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <absl/time/time.h>

#include "agent/disk/disk_room.h"
#include "agent/disk/keeper.h"
#include "base/condition.h"

namespace jfrview {

inline constexpr absl::Duration kGuardPeriod = absl::Milliseconds(250);

// Any thread may call it. Never destroy a started one.
class DiskGuard {
 public:
  struct Reading {
    // The free bytes on the disk of the open chunk. Empty if no chunk is open.
    std::optional<uint64_t> room;
    uint64_t chunk_size = 0;
    // The repository, and when a file was last made or deleted in it.
    std::string directory;
    absl::Time changed;
  };

  // Borrows `keeper`.
  explicit DiskGuard(Keeper& keeper) : keeper_(keeper) {}

  // From now on it checks every kGuardPeriod, and the first check looks for the open chunk anew.
  void Start();
  // Ends the checks, and lets go of the chunk.
  void Stop();

  // Checks at once. It gives nothing while the guard is stopped.
  Reading Check();

 private:
  void Run();

  Keeper& keeper_;

  Mutex mutex_;
  Condition started_;
  bool has_thread_ ABSL_GUARDED_BY(mutex_) = false;
  bool is_active_ ABSL_GUARDED_BY(mutex_) = false;
  ChunkReserve reserve_ ABSL_GUARDED_BY(mutex_);
  absl::Time changed_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
