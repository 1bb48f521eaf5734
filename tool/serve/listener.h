// The socket that `serve` listens on.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "base/unique_fd.h"

namespace jfrview {

struct Listener {
  // `address` is IP:PORT, [IPV6]:PORT, localhost:PORT, PORT for loopback, or unix:PATH. It looks up
  // no name. A Unix socket is for its owner alone, and is deleted on SIGTERM and SIGINT.
  static StatusOr<Listener> Open(std::string_view address);

  UniqueFd socket;
  // As `address`, with the port that the system has chosen for 0.
  std::string name;
  bool is_unix = false;
  // Other machines can reach it.
  bool is_public = false;
};

// An IPv4 address, or an IPv6 address in brackets.
bool IsIpAddress(std::string_view host);

}  // namespace jfrview
