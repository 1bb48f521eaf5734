#include "agent/sampler/process_facts.h"

#include <dirent.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <climits>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "agent/disk/disk_room.h"
#include "base/cgroups.h"
#include "base/text.h"

namespace jfrview {
namespace {

void AddIfListening(std::string_view descriptor, std::vector<int>& ports) {
  int fd = -1;
  int listens = 0;
  socklen_t size = sizeof listens;
  if (!absl::SimpleAtoi(descriptor, &fd) ||
      getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) != 0 || listens == 0)
    return;
  sockaddr_in6 address{};
  size = sizeof address;
  if (getsockname(fd, reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
      (address.sin6_family == AF_INET || address.sin6_family == AF_INET6))
    ports.push_back(ntohs(address.sin6_port));
}

}  // namespace

ProcessReader::ProcessReader()
    : descriptors_(open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
      memory_(open("/proc/self/statm", O_RDONLY | O_CLOEXEC)) {}

// By their links, since fstat can hang on a file of a server that is down.
void ProcessReader::CountDescriptors(ProcessFacts& facts) const {
  constexpr size_t kMostPaths = 1000;
  constexpr int64_t kMostSockets = 100;
  absl::flat_hash_map<std::string, int64_t> by_path;
  alignas(dirent64) char entries[8192];
  char buffer[PATH_MAX];
  lseek(descriptors_.get(), 0, SEEK_SET);
  for (int64_t size = 0;
       (size = syscall(SYS_getdents64, descriptors_.get(), entries, sizeof entries)) > 0;) {
    for (const char* at = entries; at < entries + size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(at);
      at += entry->d_reclen;
      const ssize_t length = readlinkat(descriptors_.get(), entry->d_name, buffer, sizeof buffer);
      if (length <= 0) continue;
      const std::string_view target(buffer, length);
      if (target.starts_with('/')) {
        ++facts.files;
        if (by_path.size() < kMostPaths || by_path.contains(target)) ++by_path[target];
      } else if (target.starts_with("socket:")) {
        // Servers open theirs early.
        if (++facts.sockets <= kMostSockets) AddIfListening(entry->d_name, facts.listening_ports);
      } else {
        ++(target.starts_with("pipe:") ? facts.pipes : facts.other_descriptors);
      }
    }
  }
  for (const auto& [path, count] : by_path) {
    if (std::tie(count, path) < std::tie(facts.commonest_count, facts.commonest_path)) continue;
    facts.commonest_path = path;
    facts.commonest_count = count;
  }
  facts.commonest_path = RepairUtf8(facts.commonest_path);
}

ProcessFacts ProcessReader::Read() {
  if (!DescriptorsAreShort()) {
    quota_ = ProcessorQuota();
    online_processors_ = sysconf(_SC_NPROCESSORS_ONLN);
  }
  ProcessFacts facts{.online_processors = online_processors_, .quota = quota_};
  CountDescriptors(facts);
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    facts.descriptor_limit = static_cast<int64_t>(limit.rlim_cur);
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    facts.allowed_processors = CPU_COUNT(&allowed);
  char line[128];
  const ssize_t length = pread(memory_.get(), line, sizeof line, 0);
  const std::pair<std::string_view, std::string_view> pages =
      absl::StrSplit(std::string_view(line, std::max<ssize_t>(length, 0)), ' ');
  if (int64_t resident = 0; absl::SimpleAtoi(pages.second, &resident))
    facts.resident_bytes = resident * sysconf(_SC_PAGESIZE);
  return facts;
}

}  // namespace jfrview
