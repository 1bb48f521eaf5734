#pragma once

#include <sys/socket.h>

#include <array>
#include <atomic>
#include <list>

#include "agent/attach/connection.h"
#include "agent/attach/response.h"
#include "base/mutex.h"
#include "base/status.h"

namespace jfrview {

// Accepts the connections of HotSpot's attach socket on a thread of its own, so that ours are
// answered even while HotSpot's listener is busy or stuck. Never destroy a started router.
class Router {
 public:
  // Work that is not light goes to `worker`, which its owner starts.
  // HotSpot's rule: a client has the JVM's own user and group, or from JDK 11 on is root.
  Router(Responder& responder, Worker& worker, bool root_may_attach)
      : services_{responder, worker}, root_may_attach_(root_may_attach) {}

  Status Start();

  // Stands in for accept(2) on HotSpot's listener thread: waits for a connection that is not ours.
  // Any other socket than the attach socket gets the real accept.
  int Accept(int fd, sockaddr* address, socklen_t* address_size);

  // Whether HotSpot's listener has come to Accept yet.
  bool has_listener() const { return has_listener_; }

 private:
  void Run();
  void Step();
  absl::Duration DropUnreadReplies();
  void AcceptClient();
  bool IsPermitted(int client) const;

  ConnectionServices services_;
  const bool root_may_attach_;
  std::atomic<bool> has_listener_ = false;

  Mutex listener_mutex_;
  // A duplicate: HotSpot closes its own descriptor, whose number may then be the application's.
  UniqueFd listener_ ABSL_GUARDED_BY(listener_mutex_);
  ino_t listener_inode_ ABSL_GUARDED_BY(listener_mutex_) = 0;

  // Given up for a client when the application has taken all the others. A request needs four, and
  // the disk guard and the JVM can each hold some at that moment.
  std::array<UniqueFd, 10> spares_;

  // Oldest first.
  std::list<Connection> connections_;
};

}  // namespace jfrview
