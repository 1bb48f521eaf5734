#include "agent/attach/router.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include <absl/strings/match.h>
#include <absl/time/clock.h>

#include "agent/disk/disk_room.h"
#include "base/budget.h"
#include "base/file.h"
#include "protocol/agent_report.h"

namespace jfrview {
namespace {

constexpr std::ptrdiff_t kMaxAwaitingRequest = 64;
constexpr size_t kMaxUnreadReplies = 64;
constexpr size_t kMaxUnreadBytes = 16 << 20;
// A client that has read nothing for this long is not just slow.
constexpr absl::Duration kStall = absl::Seconds(1);
// HotSpot's own is 5.
constexpr int kBacklog = 128;
constexpr absl::Duration kPauseAfterFailure = absl::Milliseconds(50);

// 0 if `fd` is anything else.
ino_t InodeOfAttachSocket(int fd) {
  sockaddr_un address{};
  socklen_t size = sizeof address - 1;
  struct stat info{};
  const bool is_attach_socket =
      getsockname(fd, reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
      address.sun_family == AF_UNIX && absl::StrContains(address.sun_path, "/.java_pid");
  return is_attach_socket && fstat(fd, &info) == 0 ? info.st_ino : 0;
}

}  // namespace

Status Router::Start() {
  services_.epoll = UniqueFd(epoll_create1(EPOLL_CLOEXEC));
  services_.wakeup = UniqueFd(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  // Edge-triggered, each write to an eventfd is an event, so it never needs reading.
  if (!services_.Watch(services_.wakeup.get(), EPOLLIN | EPOLLET)) {
    return absl::UnavailableError("cannot set up epoll: " + LastSystemError());
  }
  RETURN_IF_ERROR(services_.light_worker.Start("jfrview-light", {}));
  return StartThread(kRouterThreadName, [this] { Run(); });
}

int Router::Accept(int fd, sockaddr* address, socklen_t* address_size) {
  const ino_t inode = InodeOfAttachSocket(fd);
  if (inode == 0) return accept(fd, address, address_size);
  MutexLock lock(listener_mutex_);
  if (!services_.hotspot.IsOpen(inode)) {
    UniqueFd copy(fcntl(fd, F_DUPFD_CLOEXEC, 0));
    if (InodeOfAttachSocket(copy.get()) != inode || !services_.Watch(copy.get(), EPOLLIN)) {
      lock.Unlock();
      return accept(fd, address, address_size);
    }
    if (listener_) epoll_ctl(services_.epoll.get(), EPOLL_CTL_DEL, listener_.get(), nullptr);
    std::ignore = listen(copy.get(), kBacklog);
    listener_ = std::move(copy);
    listener_inode_ = inode;
    services_.hotspot.Open(inode);
    has_listener_ = true;
  }
  lock.Unlock();
  UniqueFd client = services_.hotspot.Take(inode);
  if (!client) {
    errno = EINVAL;
    return -1;
  }
  if (address != nullptr) getpeername(client.get(), address, address_size);
  return client.Release();
}

void Router::Run() {
  for (;;) {
    if (!Guarded([this] { Step(); })) absl::SleepFor(kPauseAfterFailure);
  }
}

// There are few connections, so any event has them all look for themselves.
void Router::Step() {
  absl::Duration deadline = DropUnreadReplies();
  for (UniqueFd& spare : spares_) {
    if (!spare && connections_.empty())
      spare = UniqueFd(fcntl(services_.wakeup.get(), F_DUPFD_CLOEXEC, 0));
    // HotSpot may still have the client that took its place.
    if (!spare) deadline = std::min(deadline, Uptime() + kStall);
  }
  for (const Connection& connection : connections_)
    deadline = std::min(deadline, connection.deadline());
  const int64_t timeout =
      deadline == absl::InfiniteDuration()
          ? -1
          : std::max<int64_t>(absl::ToInt64Milliseconds(deadline - Uptime()) + 1, 0);
  std::array<epoll_event, 64> events;
  if (epoll_wait(services_.epoll.get(), events.data(), events.size(), static_cast<int>(timeout)) <
      0) {
    absl::SleepFor(kPauseAfterFailure);
  }
  AcceptClient();
  connections_.remove_if([](Connection& connection) {
    bool goes_on = false;
    Guarded([&] { goes_on = connection.Advance(); });
    return !goes_on;
  });
  const auto awaits = [](const Connection& connection) { return connection.awaits_request(); };
  if (std::count_if(connections_.begin(), connections_.end(), awaits) > kMaxAwaitingRequest) {
    connections_.erase(std::find_if(connections_.begin(), connections_.end(), awaits));
  }
}

// While too many replies are unread, the one that has been left longest goes. A large one may stay
// if it is the only one, as in a pager. Gives the time at which to look again.
absl::Duration Router::DropUnreadReplies() {
  for (;;) {
    size_t count = 0;
    size_t bytes = 0;
    auto oldest = connections_.end();
    for (auto one = connections_.begin(); one != connections_.end(); ++one) {
      if (one->unread_reply() == 0) continue;
      if (count++ == 0 || one->last_read() < oldest->last_read()) oldest = one;
      bytes += one->unread_reply();
    }
    if (count <= 1 || (count <= kMaxUnreadReplies && bytes <= kMaxUnreadBytes))
      return absl::InfiniteDuration();
    if (count <= kMaxUnreadReplies && Uptime() < oldest->last_read() + kStall)
      return oldest->last_read() + kStall;
    connections_.erase(oldest);
  }
}

void Router::AcceptClient() {
  MutexLock lock(listener_mutex_);
  pollfd state{listener_.get(), POLLIN, 0};
  if (poll(&state, 1, 0) <= 0) return;
  // HotSpot shuts the socket down at exit, and before it makes a new one.
  if ((state.revents & ~POLLIN) != 0) {
    epoll_ctl(services_.epoll.get(), EPOLL_CTL_DEL, listener_.get(), nullptr);
    listener_ = UniqueFd();
    services_.hotspot.Close(listener_inode_);
    return;
  }
  if (DescriptorsAreShort()) spares_ = {};
  // It cannot block, as nobody else accepts here. The client stays blocking, as HotSpot expects.
  UniqueFd client(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  lock.Unlock();
  if (!client) {
    absl::SleepFor(kPauseAfterFailure);
  } else if (IsPermitted(client.get())) {
    connections_.emplace_back(std::move(client), services_);
  }
}

bool Router::IsPermitted(int client) const {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return false;
  return (peer.uid == geteuid() && peer.gid == getegid()) || (root_may_attach_ && peer.uid == 0);
}

}  // namespace jfrview
