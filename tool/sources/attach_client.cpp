#include "tool/sources/attach_client.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <array>

#include <absl/strings/numbers.h>

#include "base/budget.h"
#include "base/file.h"
#include "protocol/attach_protocol.h"

namespace jfrview {
namespace {

constexpr size_t kMaxReplySize = 32 << 20;

StatusOr<std::string> ReadReply(int socket, absl::Duration patience) {
  const absl::Duration deadline = Uptime() + patience;
  std::string reply;
  std::array<char, 4096> buffer;
  for (;;) {
    pollfd state{socket, POLLIN, 0};
    const int64_t left = absl::ToInt64Milliseconds(deadline - Uptime());
    if (left <= 0 || poll(&state, 1, static_cast<int>(left)) == 0) {
      return absl::DeadlineExceededError(
          fmt::format("it gave no answer in {}", absl::FormatDuration(patience)));
    }
    const ssize_t length = recv(socket, buffer.data(), buffer.size(), 0);
    if (length < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (length <= 0 || reply.size() > kMaxReplySize) return reply;
    reply.append(buffer.data(), length);
  }
}

}  // namespace

StatusOr<UniqueFd> ConnectToJvm(const Process& process) {
  // HotSpot uses /tmp whatever java.io.tmpdir and TMPDIR say.
  ASSIGN_OR_RETURN(const UniqueFd tmp, process.OpenDirectory("/tmp"));
  const std::string name = fmt::format(".java_pid{}", process.own_pid);
  const UniqueFd file(openat(tmp.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  struct stat info{};
  if (!file || fstat(file.get(), &info) != 0) return absl::NotFoundError("it has no attach socket");
  if (!S_ISSOCK(info.st_mode) || info.st_uid != process.uid) {
    return DataError("its /tmp/{} belongs to another user, or is not a socket", name);
  }
  sockaddr_un address{.sun_family = AF_UNIX};
  PathOfDescriptor(file.get()).copy(address.sun_path, sizeof address.sun_path - 1);
  UniqueFd client(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  // JDK 8 admits only its own user, not root.
  if (const AsOwnerOf owner(process);
      connect(client.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    if (errno == ECONNREFUSED) return absl::NotFoundError("nobody listens on its attach socket");
    return DataError("cannot connect to its attach socket: {}", LastSystemError());
  }
  // JVMs in two containers can share a /tmp, and have one pid.
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(client.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
      peer.pid != process.pid) {
    return DataError("its /tmp/{} is the socket of another process", name);
  }
  return client;
}

StatusOr<AttachReply> AskJvm(const Process& process, std::string_view operation,
                             std::vector<std::string> arguments, absl::Duration patience) {
  ASSIGN_OR_RETURN(const UniqueFd client, ConnectToJvm(process));
  // Version 1, which all JDKs take, has exactly three.
  arguments.resize(3);
  const std::string request =
      AttachRequest{.operation = std::string(operation), .arguments = std::move(arguments)}
          .Encode();
  send(client.get(), request.data(), request.size(), MSG_NOSIGNAL);
  ASSIGN_OR_RETURN(const std::string bytes, ReadReply(client.get(), patience));
  const size_t line_end = bytes.find('\n');
  AttachReply reply;
  if (line_end == std::string::npos ||
      !absl::SimpleAtoi(bytes.substr(0, line_end), &reply.status)) {
    return DataError(
        "it closed the connection, as a JVM does if the client runs as a different user or group");
  }
  reply.text = bytes.substr(line_end + 1);
  return reply;
}

bool HasAgent(const Process& process) { return process.HasThreadNamed(kRouterThreadName); }

StatusOr<AgentReport> AskAgent(const Process& process, std::optional<Preparation> preparation,
                               absl::Duration patience) {
  ASSIGN_OR_RETURN(const AttachReply reply,
                   AskJvm(process, kReportOperation, {EncodePreparation(preparation)}, patience));
  if (reply.status != 0) return DataError("the agent does not serve its attach socket");
  if (reply.is_agent_error()) return DataError("it is too busy");
  return AgentReport::Decode(reply.text);
}

}  // namespace jfrview
