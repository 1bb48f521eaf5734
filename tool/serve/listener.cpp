#include "tool/serve/listener.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <csignal>
#include <optional>

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include "base/file.h"
#include "base/path_option.h"

namespace jfrview {
namespace {

union SocketAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

std::optional<SocketAddress> ParseIpAddress(std::string_view host, uint16_t port) {
  if (host.find('\0') != std::string_view::npos) return std::nullopt;
  if (absl::ConsumePrefix(&host, "[") && absl::ConsumeSuffix(&host, "]")) {
    SocketAddress address{.v6 = {AF_INET6, htons(port)}};
    if (inet_pton(AF_INET6, std::string(host).c_str(), &address.v6.sin6_addr) == 1) return address;
    return std::nullopt;
  }
  SocketAddress address{.v4 = {AF_INET, htons(port)}};
  if (inet_pton(AF_INET, std::string(host).c_str(), &address.v4.sin_addr) == 1) return address;
  return std::nullopt;
}

Status ListenFailure(std::string_view address) {
  return DataError("cannot listen on {}: {}", address, LastSystemError());
}

StatusOr<Listener> ListenOnPort(std::string_view text) {
  const size_t colon = text.rfind(':');
  std::string_view host = colon == std::string_view::npos ? "" : text.substr(0, colon);
  if (host == "localhost" || colon == std::string_view::npos) host = "127.0.0.1";
  uint32_t port = 0;
  std::optional<SocketAddress> address;
  if (absl::SimpleAtoi(text.substr(colon + 1), &port) && port <= UINT16_MAX)
    address = ParseIpAddress(host, port);
  if (!address) {
    return UsageError(
        "cannot listen on '{}': expected an IP address and a port, such as 127.0.0.1:9779 for this "
        "machine alone or 0.0.0.0:9779 for all, or unix:PATH",
        text);
  }
  const bool is_v4 = address->any.sa_family == AF_INET;
  Listener listener{UniqueFd(socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0))};
  const int fd = listener.socket.get();
  const int on = 1;
  socklen_t size = sizeof(SocketAddress);
  if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(fd, &address->any, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
      getsockname(fd, &address->any, &size) != 0)
    return ListenFailure(text);
  listener.name =
      fmt::format("{}:{}", host, ntohs(is_v4 ? address->v4.sin_port : address->v6.sin6_port));
  listener.is_public = is_v4 ? ntohl(address->v4.sin_addr.s_addr) >> 24 != IN_LOOPBACKNET
                             : !IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
  return listener;
}

// For the signal handler.
sockaddr_un bound_file{};

StatusOr<Listener> ListenOnFile(std::string_view text) {
  ASSIGN_OR_RETURN(const std::string path, ParsePathOption(text));
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.size() >= sizeof address.sun_path)
    return UsageError("a socket's path has at most {} bytes", sizeof address.sun_path - 1);
  path.copy(address.sun_path, path.size());
  const auto* any = reinterpret_cast<const sockaddr*>(&address);
  const auto make = [] { return UniqueFd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)); };
  // That of a server that was killed.
  if (struct stat info{}; lstat(path.c_str(), &info) == 0 && S_ISSOCK(info.st_mode) &&
                          connect(make().get(), any, sizeof address) != 0 && errno == ECONNREFUSED)
    unlink(path.c_str());
  Listener listener{make(), "unix:" + path, true};
  // Linux gives the file the mode of the socket.
  if (fchmod(listener.socket.get(), 0600) != 0 ||
      bind(listener.socket.get(), any, sizeof address) != 0 ||
      listen(listener.socket.get(), SOMAXCONN) != 0)
    return ListenFailure(path);
  bound_file = address;
  return listener;
}

// As the first process of a container, it would otherwise ignore these signals.
void StopListening(int /*signal*/) {
  if (bound_file.sun_path[0] != '\0') unlink(bound_file.sun_path);
  _exit(0);
}

}  // namespace

StatusOr<Listener> Listener::Open(std::string_view address) {
  StatusOr<Listener> listener =
      absl::ConsumePrefix(&address, "unix:") ? ListenOnFile(address) : ListenOnPort(address);
  for (const int signal : {SIGTERM, SIGINT}) std::ignore = std::signal(signal, StopListening);
  return listener;
}

bool IsIpAddress(std::string_view host) { return ParseIpAddress(host, 0).has_value(); }

}  // namespace jfrview
