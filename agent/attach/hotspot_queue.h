#pragma once

#include <sys/types.h>

#include <deque>

#include "base/condition.h"
#include "base/unique_fd.h"

namespace jfrview {

// The connections that wait for HotSpot's attach listener, which takes them here instead of from
// its socket. A socket is known by its inode, since descriptor numbers recur.
class HotSpotQueue {
 public:
  // From now on connections come from `socket`.
  void Open(ino_t socket);
  // Drops the waiting connections, and has Take fail at once: HotSpot spins until it does.
  void Close(ino_t socket);
  bool IsOpen(ino_t socket);

  // False, and the connection is closed, if there is no listener or too many wait for it.
  bool Offer(UniqueFd connection);
  // Waits for a connection. None once the socket is closed.
  UniqueFd Take(ino_t socket);

 private:
  Mutex mutex_;
  Condition changed_;
  ino_t socket_ ABSL_GUARDED_BY(mutex_) = 0;
  std::deque<UniqueFd> connections_ ABSL_GUARDED_BY(mutex_);
};

// Whether the other side has closed a socket, rather than only finished writing.
bool PeerHasLeft(int socket);

}  // namespace jfrview
