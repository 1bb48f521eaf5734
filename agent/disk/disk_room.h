// Room on the repository's disk. HotSpot aborts when it cannot write a chunk.
#pragma once

#include <optional>
#include <string>

#include <absl/time/time.h>

#include "base/status.h"
#include "base/unique_fd.h"

namespace jfrview {

// Below this, the agent stops its recording and closes no chunk.
inline constexpr uint64_t kLeastDiskRoom = 16 << 20;
// That, the reserve, and a chunk.
inline constexpr uint64_t kDiskRoomToStart = 48 << 20;

// The free bytes where `directory` is or would be made. Fails if this user cannot write there.
StatusOr<uint64_t> DiskRoomAt(const std::string& directory);

// Whether the process is close to its limit. It opens none to find out.
bool DescriptorsAreShort();

// Fails, with the cause, unless JFR could surely make a new chunk in `directory`. It aborts if it
// cannot.
Status CheckRoomForChunk(const std::string& directory);

// The free bytes do not show a user's quota, so this asks for `size` of them, and gives them back.
Status CheckQuota(const std::string& directory, uint64_t size);

// Keeps blocks allocated past the end of the open chunk. If something else fills the disk all at
// once, HotSpot's writes then still succeed until the recording is stopped.
class ChunkReserve {
 public:
  // Follows the open chunk, and tops its reserve up. Gives the free bytes on its disk, which a
  // quota that refuses the reserve makes 0, or nothing
  // if no chunk is open.
  std::optional<uint64_t> Refresh();

  // Of the chunk at the last Refresh.
  uint64_t chunk_size() const { return chunk_size_; }
  const std::string& directory() const { return directory_; }

  // The next Refresh looks for the chunk, however recently that was in vain.
  void ExpectChunk() { next_search_ = absl::ZeroDuration(); }

 private:
  bool IsOurChunk(const std::string& descriptor) const;
  void FindChunk();

  UniqueFd chunk_;
  // One of the JVM's own on the same file.
  std::string descriptor_;
  std::string directory_;
  uint64_t chunk_size_ = 0;
  uint64_t reserved_to_ = 0;
  // By Uptime().
  absl::Duration next_search_;
};

}  // namespace jfrview
