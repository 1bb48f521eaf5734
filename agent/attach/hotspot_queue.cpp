#include "agent/attach/hotspot_queue.h"

#include <poll.h>

namespace jfrview {
namespace {

// A stuck JVM takes none, and each costs the application a descriptor.
constexpr size_t kMaxWaiting = 64;

}  // namespace

bool PeerHasLeft(int socket) {
  pollfd state{socket, 0, 0};
  return poll(&state, 1, 0) > 0;
}

void HotSpotQueue::Open(ino_t socket) {
  const MutexLock lock(mutex_);
  socket_ = socket;
}

void HotSpotQueue::Close(ino_t socket) {
  const MutexLock lock(mutex_);
  if (socket_ != socket) return;
  socket_ = 0;
  connections_.clear();
  changed_.NotifyAll();
}

bool HotSpotQueue::IsOpen(ino_t socket) {
  const MutexLock lock(mutex_);
  return socket_ == socket;
}

bool HotSpotQueue::Offer(UniqueFd connection) {
  const MutexLock lock(mutex_);
  if (connections_.size() >= kMaxWaiting) {
    std::erase_if(connections_, [](const UniqueFd& waiting) { return PeerHasLeft(waiting.get()); });
  }
  if (socket_ == 0 || connections_.size() >= kMaxWaiting) return false;
  connections_.push_back(std::move(connection));
  changed_.NotifyAll();
  return true;
}

UniqueFd HotSpotQueue::Take(ino_t socket) {
  const MutexLock lock(mutex_);
  changed_.Await(mutex_, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return socket_ != socket || !connections_.empty();
  });
  if (socket_ != socket) return {};
  UniqueFd connection = std::move(connections_.front());
  connections_.pop_front();
  return connection;
}

}  // namespace jfrview
