#include "agent/sampler/system_call.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <ctime>

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/file.h"
#include "base/lists.h"
#include "base/text.h"

namespace jfrview {
namespace {

// Their first argument is a descriptor.
constexpr int kCallsOnDescriptor[] = {SYS_read,    SYS_readv,     SYS_pread64, SYS_recvfrom,
                                      SYS_recvmsg, SYS_write,     SYS_writev,  SYS_pwrite64,
                                      SYS_sendto,  SYS_sendmsg,   SYS_connect, SYS_sendfile,
                                      SYS_fsync,   SYS_fdatasync, SYS_fcntl};
#ifdef SYS_poll
constexpr int kPollCalls[] = {SYS_poll, SYS_ppoll};
#else
constexpr int kPollCalls[] = {SYS_ppoll};
#endif

std::optional<absl::Duration> ReadClock(clockid_t clock) {
  timespec time{};
  if (clock_gettime(clock, &time) != 0) return std::nullopt;
  return absl::DurationFromTimespec(time);
}

// As Java writes it, so that it equals the address in JFR's events.
std::string AddressText(const sockaddr_in6& address) {
  const auto dotted = [](const uint8_t* bytes) {
    return fmt::format("{}.{}.{}.{}", bytes[0], bytes[1], bytes[2], bytes[3]);
  };
  const uint8_t* bytes = address.sin6_addr.s6_addr;
  if (address.sin6_family == AF_INET)
    return dotted(reinterpret_cast<const uint8_t*>(&address) + offsetof(sockaddr_in, sin_addr));
  if (IN6_IS_ADDR_V4MAPPED(&address.sin6_addr)) return dotted(bytes + 12);
  std::string text;
  for (int i = 0; i < 16; i += 2)
    text += fmt::format("{}{:x}", i == 0 ? "" : ":", bytes[i] << 8 | bytes[i + 1]);
  return text;
}

Endpoint EndpointOf(int fd, std::span<const int> listening_ports) {
  constexpr int kFirstEphemeralPort = 32768;
  if (fd == STDIN_FILENO) return {.path = "stdin"};
  // The family and the port are at the same place in both kinds of address.
  sockaddr_in6 own{};
  socklen_t size = sizeof own;
  if (getsockname(fd, reinterpret_cast<sockaddr*>(&own), &size) != 0) {
    const std::string target = ReadLink(PathOfDescriptor(fd));
    return {.path = target.starts_with('/') ? RepairUtf8(target) : ""};
  }
  sockaddr_in6 peer{};
  // Unlike getpeername, this works while the socket is still connecting.
  if ((own.sin6_family != AF_INET && own.sin6_family != AF_INET6) ||
      getsockopt(fd, SOL_SOCKET, SO_PEERNAME, &peer, &size) != 0)
    return {};
  const int port = ntohs(peer.sin6_port);
  const int own_port = ntohs(own.sin6_port);
  tcp_info traffic{};
  size = sizeof traffic;
  getsockopt(fd, IPPROTO_TCP, TCP_INFO, &traffic, &size);
  return {.address = AddressText(peer),
          .port = port,
          .is_inbound = IsIn(listening_ports, own_port) ||
                        (port >= kFirstEphemeralPort && own_port < kFirstEphemeralPort),
          // Both are how long ago.
          .is_unasked = traffic.tcpi_last_data_sent > traffic.tcpi_last_data_recv};
}

}  // namespace

std::optional<absl::Duration> CpuTimeOfThread(int os_id) {
  // The kernel's encoding of a thread's clock, which pthread_getcpuclockid also uses.
  constexpr unsigned kThreadSchedulerClock = 6;
  if (os_id <= 0) return std::nullopt;
  return ReadClock(
      static_cast<clockid_t>(~static_cast<unsigned>(os_id) << 3 | kThreadSchedulerClock));
}

absl::Duration OwnCpuTime() {
  return ReadClock(CLOCK_THREAD_CPUTIME_ID).value_or(absl::ZeroDuration());
}

bool HasExactCpuTimes() {
  const absl::Duration first = OwnCpuTime();
  const absl::Duration second = OwnCpuTime();
  return first < second && second < OwnCpuTime();
}

std::optional<Endpoint> BlockedCallOf(int os_id, const ThreadInternals& memory,
                                      std::span<const int> listening_ports) {
  const std::string line =
      ReadSystemFile(fmt::format("/proc/self/task/{}/syscall", os_id)).value_or("");
  const std::vector<std::string_view> words = absl::StrSplit(line, ' ');
  int call = 0;
  uint64_t first = 0;
  uint64_t second = 0;
  if (words.size() < 7 || !absl::SimpleAtoi(words[0], &call) ||
      !absl::SimpleHexAtoi(words[1], &first) || !absl::SimpleHexAtoi(words[2], &second))
    return std::nullopt;
  if (IsIn(kCallsOnDescriptor, call)) return EndpointOf(static_cast<int>(first), listening_ports);
  pollfd polled{};
  if (IsIn(kPollCalls, call) && second == 1 && memory.Copy(first, &polled, sizeof polled))
    return EndpointOf(polled.fd, listening_ports);
  return Endpoint();
}

}  // namespace jfrview
