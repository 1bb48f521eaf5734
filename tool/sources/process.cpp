#include "tool/sources/process.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <limits>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include "base/file.h"
#include "base/proc_stat.h"
#include "base/text.h"

namespace jfrview {
namespace {

using Words = std::vector<std::string_view>;

// The words after `key` in /proc/PID/status.
Words StatusWords(std::string_view status, std::string_view key) {
  for (std::string_view line : absl::StrSplit(status, '\n')) {
    if (absl::ConsumePrefix(&line, key))
      return absl::StrSplit(line, absl::ByAsciiWhitespace(), absl::SkipEmpty());
  }
  return {};
}

int64_t NumberAt(const Words& words, size_t index, int64_t otherwise) {
  int64_t number = 0;
  return index < words.size() && absl::SimpleAtoi(words[index], &number) ? number : otherwise;
}

// openat2, of Linux 5.6, which older systems' headers lack.
int OpenInRoot(int root, const char* path, int flags) {
  constexpr long kOpenat2 = 437;
  constexpr uint64_t kResolveInRoot = 0x10;
  const uint64_t how[] = {static_cast<uint64_t>(flags), 0, kResolveInRoot};
  return static_cast<int>(syscall(kOpenat2, root, path, how, sizeof how));
}

// Before Linux 4.1 the status does not say, so it is known only in our own namespace. Whoever may
// not read the link may not look into the process at all, and is told that instead.
pid_t OwnPid(pid_t pid, std::string_view status) {
  if (const Words pids = StatusWords(status, "NSpid:"); !pids.empty())
    return static_cast<pid_t>(NumberAt(pids, pids.size() - 1, pid));
  const std::string theirs = ReadLink(fmt::format("/proc/{}/ns/pid", pid));
  return theirs.empty() || theirs == ReadLink("/proc/self/ns/pid") ? pid : Process::kUnknownPid;
}

StatusOr<Process> ReadProcess(pid_t pid) {
  const StatusOr<std::string> status = ReadSystemFile(fmt::format("/proc/{}/status", pid));
  const std::optional<ProcStat> stat = ProcStat::Read(fmt::format("/proc/{}", pid));
  if (!status.ok() || !stat) return absl::NotFoundError(fmt::format("there is no process {}", pid));
  const auto leader = static_cast<pid_t>(NumberAt(StatusWords(*status, "Tgid:"), 0, pid));
  if (leader != pid) return ReadProcess(leader);

  if ((stat->state == 'Z' || stat->state == 'X') && stat->threads <= 1)
    return absl::NotFoundError(fmt::format("process {} has ended", pid));
  const Words caught = StatusWords(*status, "SigCgt:");
  uint64_t signals = 0;
  return Process{.pid = pid,
                 .own_pid = OwnPid(pid, *status),
                 .uid = static_cast<uid_t>(NumberAt(StatusWords(*status, "Uid:"), 1, 0)),
                 .gid = static_cast<gid_t>(NumberAt(StatusWords(*status, "Gid:"), 1, 0)),
                 .name = Printable(stat->name),
                 .stopped = stat->state == 'T' || stat->state == 't',
                 .exiting = stat->state == 'Z',
                 .catches_quit = !caught.empty() && absl::SimpleHexAtoi(caught[0], &signals) &&
                                 (signals >> (SIGQUIT - 1) & 1) != 0,
                 .started = stat->started};
}

}  // namespace

StatusOr<Process> Process::Find(pid_t pid) {
  ASSIGN_OR_RETURN(Process process, ReadProcess(pid));
  if (process.own_pid == kUnknownPid) return process.Unreadable();
  return process;
}

std::vector<Process> Process::All() {
  std::vector<Process> all;
  for (const std::string& name : NamesIn("/proc")) {
    pid_t pid = 0;
    if (!absl::SimpleAtoi(name, &pid) || pid == getpid()) continue;
    if (StatusOr<Process> process = ReadProcess(pid); process.ok())
      all.push_back(*std::move(process));
  }
  std::sort(all.begin(), all.end(),
            [](const Process& a, const Process& b) { return a.pid < b.pid; });
  return all;
}

std::string Process::ProcPath(std::string_view rest) const {
  return fmt::format("/proc/{}{}{}", pid, rest.empty() ? "" : "/", rest);
}

std::string Process::Reach(const std::string& path) const {
  const std::string through_proc =
      path.starts_with('/') ? ProcPath("root") + path : ProcPath("cwd/" + path);
  return path.starts_with('/') && IsSameFile(path, through_proc) ? path : through_proc;
}

// Under chroot, /proc puts the path of the root in front.
std::string Process::ReachProcTarget(std::string_view target) const {
  const std::string root = ReadLink(ProcPath("root"));
  if (root != "/" && target.starts_with(root + "/")) target.remove_prefix(root.size());
  return Reach(std::string(target));
}

StatusOr<UniqueFd> Process::OpenDirectory(const std::string& path) const {
  constexpr int kFlags = O_PATH | O_DIRECTORY | O_CLOEXEC;
  const UniqueFd root(open(ProcPath("root").c_str(), kFlags));
  if (!root) return Unreadable();
  UniqueFd directory(OpenInRoot(root.get(), path.c_str(), kFlags));
  if (!directory && (errno == ENOSYS || errno == EPERM)) {
    directory = UniqueFd(dup(root.get()));
    for (const auto& part : absl::StrSplit(path, '/', absl::SkipEmpty())) {
      directory = UniqueFd(openat(directory.get(), std::string(part).c_str(), kFlags | O_NOFOLLOW));
    }
  }
  if (!directory)
    return DataError("cannot open {} of process {}: {}", path, pid, LastSystemError());
  return directory;
}

bool Process::HasThreadNamed(std::string_view thread_name) const {
  const auto threads = NamesIn(ProcPath("task"));
  return std::any_of(threads.begin(), threads.end(), [&](const std::string& thread) {
    const StatusOr<std::string> comm = ReadSystemFile(ProcPath("task/" + thread + "/comm"));
    return comm.ok() && absl::StripTrailingAsciiWhitespace(*comm) == thread_name;
  });
}

bool Process::IsAlive() const {
  const StatusOr<Process> now = ReadProcess(pid);
  return now.ok() && now->started == started;
}

Status Process::Unreadable() const {
  if (!IsAlive() || exiting) return DataError("process {} has ended, or is ending", pid);
  if (own_pid == kUnknownPid) {
    return DataError(
        "process {} is in another pid namespace, and this kernel does not report its pid there "
        "(Linux 4.1 and later do). Run jfrview inside its container",
        pid);
  }
  if (geteuid() != 0 && geteuid() != uid) {
    return DataError(
        "permission denied: process {} belongs to another user (uid {}). Run this as that user, or "
        "as root",
        pid, uid);
  }
  return DataError(
      "permission denied: the system does not let this process inspect process {}. In a container, "
      "that requires the same user and group, or the capability SYS_PTRACE",
      pid);
}

absl::Time Process::StartTime() const {
  timespec since_boot{};
  clock_gettime(CLOCK_BOOTTIME, &since_boot);
  return absl::Now() - absl::DurationFromTimespec(since_boot) + started;
}

// If the system refuses, the step that needed the switch fails and says why. The C library's
// functions would switch all threads.
AsOwnerOf::AsOwnerOf(const Process& process) : gid_(getegid()) {
  switched_ = geteuid() == 0 && syscall(SYS_setresgid, -1, process.gid, -1) == 0;
  if (switched_) syscall(SYS_setresuid, -1, process.uid, -1);
}

AsOwnerOf::~AsOwnerOf() {
  if (switched_ && syscall(SYS_setresuid, -1, 0, -1) == 0) syscall(SYS_setresgid, -1, gid_, -1);
}

std::optional<pid_t> PidIn(std::string_view word) {
  if (word.empty() || word.find_first_not_of("0123456789") != std::string_view::npos)
    return std::nullopt;
  pid_t pid = 0;
  return absl::SimpleAtoi(word, &pid) ? pid : std::numeric_limits<pid_t>::max();
}

}  // namespace jfrview
