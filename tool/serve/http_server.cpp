#include "tool/serve/http_server.h"

#include <httplib.h>
#include <poll.h>

#include <absl/strings/match.h>

#include "base/budget.h"
#include "base/file.h"

namespace jfrview {
namespace {

// As many again may wait. Further ones are closed at once.
constexpr size_t kMostConnections = 32;
constexpr size_t kLongestRequest = 32 << 10;
constexpr absl::Duration kTimeToAsk = absl::Seconds(3);
constexpr absl::Duration kTimeToTakeReply = absl::Seconds(10);

// The library's own times out only when nothing moves, so a client that drips could stay for ever.
class BoundedStream final : public httplib::Stream {
 public:
  explicit BoundedStream(int socket) : socket_(socket) {}

  bool is_readable() const override { return false; }
  bool wait_readable() const override { return Await(POLLIN, asked_by_); }
  bool wait_writable() const override { return Await(POLLOUT, taken_by_); }
  bool is_peer_alive() const override { return true; }

  ssize_t read(char* to, size_t size) override {
    if (received_ >= kLongestRequest || !wait_readable()) return -1;
    const ssize_t count = recv(socket_, to, size, MSG_DONTWAIT);
    received_ += std::max<ssize_t>(count, 0);
    return count;
  }

  ssize_t write(const char* from, size_t size) override {
    taken_by_ = std::min(taken_by_, Uptime() + kTimeToTakeReply);
    return wait_writable() ? send(socket_, from, size, MSG_DONTWAIT | MSG_NOSIGNAL) : -1;
  }

  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return socket_; }
  time_t duration() const override { return 0; }

  // Closing on unread bytes would reset the connection, and the client could lose the reply.
  void Finish() {
    shutdown(socket_, SHUT_WR);
    const absl::Duration deadline = Uptime() + absl::Milliseconds(250);
    std::array<char, 4096> unread{};
    while (Await(POLLIN, deadline) &&
           recv(socket_, unread.data(), unread.size(), MSG_DONTWAIT) > 0) {
    }
  }

 private:
  bool Await(short event, absl::Duration deadline) const {
    const absl::Duration left = std::min(deadline - Uptime(), kTimeToTakeReply);
    pollfd state{socket_, event, 0};
    return left > absl::ZeroDuration() &&
           poll(&state, 1, static_cast<int>(absl::ToInt64Milliseconds(left))) > 0;
  }

  const int socket_;
  const absl::Duration asked_by_ = Uptime() + kTimeToAsk;
  absl::Duration taken_by_ = absl::InfiniteDuration();
  size_t received_ = 0;
};

// Takes one request on each connection.
class BoundedServer final : public httplib::Server {
 public:
  explicit BoundedServer(int listening) {
    svr_sock_ = listening;
    new_task_queue = [] {
      return new httplib::ThreadPool(kMostConnections, kMostConnections, kMostConnections);
    };
  }

 private:
  bool process_and_close_socket(socket_t socket) override {
    const UniqueFd connection(socket);
    BoundedStream stream(socket);
    bool is_closed = false;
    // Each range would be one more copy of the reply.
    const bool is_answered = process_request(stream, "", 0, "", 0, true, is_closed,
                                             [](httplib::Request& one) { one.ranges.clear(); });
    stream.Finish();
    return is_answered;
  }
};

// A web page whose name its owner points at this machine sends that name.
bool IsAllowedHost(std::string_view host, std::span<const std::string> allowed) {
  if (!host.ends_with(']')) host = host.substr(0, host.rfind(':'));
  return IsIpAddress(host) || absl::EqualsIgnoreCase(host, "localhost") ||
         std::ranges::any_of(allowed,
                             [&](const auto& one) { return absl::EqualsIgnoreCase(host, one); });
}

}  // namespace

Status ServeHttp(Listener listener, std::vector<std::string> hosts,
                 std::function<HttpReply(const HttpRequest&)> answer) {
  const auto reply_to = [&](const httplib::Request& request) -> HttpReply {
    if (request.get_header_value_count("Host") != 1)
      return {400, "The request must have one Host header.\n"};
    if (!listener.is_unix && !IsAllowedHost(request.get_header_value("Host"), hosts))
      return {403, "This Host is not allowed. Use an IP address, or start with --allow-host.\n"};
    if (request.method != "GET" && request.method != "HEAD")
      return {405, "The server is read-only.\n"};
    return answer({request.path, {request.params.begin(), request.params.end()}});
  };
  BoundedServer server(listener.socket.get());
  server.set_default_headers({{"X-Content-Type-Options", "nosniff"},
                              {"Cache-Control", "no-store"},
                              {"Accept-Ranges", "none"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    HttpReply reply = reply_to(request);
    response.status = reply.status;
    if (reply.status == 405) response.set_header("Allow", "GET, HEAD");
    response.set_content(std::move(reply.body), reply.type);
    return httplib::Server::HandlerResponse::Handled;
  });
  try {
    server.listen_after_bind();
  } catch (const std::system_error& error) {
    return DataError("cannot start a thread: {}", error.what());
  }
  return DataError("cannot accept connections on {}: {}", listener.name, LastSystemError());
}

}  // namespace jfrview
