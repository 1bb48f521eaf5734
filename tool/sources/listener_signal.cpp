#include "tool/sources/listener_signal.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>

#include "base/budget.h"
#include "base/file.h"
#include "base/lists.h"
#include "tool/sources/attach_client.h"
#include "tool/sources/jvm_facts.h"

namespace jfrview {
namespace {

constexpr absl::Duration kStartUpPatience = absl::Seconds(5);
constexpr absl::Duration kSignalPatience = absl::Seconds(10);
// Without its counters, only its age says that a JVM has started.
constexpr absl::Duration kAgeOfStartedJvm = absl::Seconds(3);
constexpr absl::Duration kSocketPause = absl::Milliseconds(10);

Status StillStarting() { return absl::UnavailableError("it is still starting"); }

// Older JVMs answer the signal with a thread dump once their socket file is deleted. JDK 14 fixed
// that; of 8 and 11, these are the updates known to have the fix.
bool RestartsListener(std::string_view version) {
  std::vector<int> numbers;
  for (const std::string_view part : absl::StrSplit(version, absl::ByAnyChar("._-+"))) {
    if (!absl::SimpleAtoi(part, &numbers.emplace_back())) numbers.back() = 0;
  }
  numbers.resize(4);
  return numbers[0] >= 14 || (numbers[0] == 11 && numbers[2] >= 30) ||
         (numbers[0] == 1 && numbers[3] >= 472);
}

// The socket is bound under a temporary name, and stays listed under it.
bool HasListener(const Process& process) {
  return absl::StrContains(ReadSystemFile(process.ProcPath("net/unix")).value_or(""),
                           fmt::format("/.java_pid{}.tmp", process.own_pid));
}

Status CheckAttachIsEnabled(const Process& process, const JvmFacts& facts) {
  Status disabled = DataError("it runs with -XX:+DisableAttachMechanism");
  if (const auto known = facts.counters.find("sun.rt.jvmCapabilities");
      known != facts.counters.end()) {
    if (!known->second.starts_with('1')) return disabled;
    const auto started = facts.counters.find("sun.rt.vmInitDoneTime");
    return started != facts.counters.end() && started->second != "0" ? OkStatus() : StillStarting();
  }
  if (facts.HasFlag("+DisableAttachMechanism")) return disabled;
  if (absl::Now() - process.StartTime() < kAgeOfStartedJvm) return StillStarting();
  // If nothing that can be seen explains the missing counters, it has options that cannot be seen.
  const bool explained = facts.maps_counters || facts.HasFlag("-UsePerfData") ||
                         facts.HasFlag("+PerfDisableSharedMem");
  if (facts.options_are_complete && explained) return OkStatus();
  return DataError(
      "jfrview cannot tell whether it allows attaching, because it has no hsperfdata file and some "
      "of its options are not visible. The attach signal might make it print a thread dump");
}

// Unavailable if waiting may help.
Status CheckSignalIsSafe(const Process& process) {
  ASSIGN_OR_RETURN(const JvmFacts facts, JvmFacts::Of(process));
  if (facts.is_openj9) return DataError("it is OpenJ9, not HotSpot");
  if (facts.library.empty()) {
    return process.name == "java" ? StillStarting()
                                  : DataError("it is {}, not a JVM", process.name);
  }
  RETURN_IF_ERROR(CheckAttachIsEnabled(process, facts));
  const bool reduced = facts.HasFlag("+ReduceSignalUsage") || IsIn(facts.options, "-Xrs");
  if (reduced || !process.catches_quit) {
    return absl::UnavailableError(
        "it has no attach socket, and does not handle the signal that asks for one, as under -Xrs");
  }
  if (HasListener(process) && !RestartsListener(facts.version)) {
    return DataError("its attach socket was deleted, and JDK {} may not be able to make another",
                     facts.version);
  }
  return OkStatus();
}

// NotFound if there is still no socket in the end.
Status AwaitSocket(const Process& process, absl::Duration patience) {
  const absl::Duration deadline = Uptime() + patience;
  for (;; absl::SleepFor(kSocketPause)) {
    Status status = ConnectToJvm(process).status();
    if (!absl::IsNotFound(status) || Uptime() >= deadline) return status;
  }
}

// The signal asks for the socket only while the trigger file exists and is the JVM's user's.
Status Signal(const Process& process) {
  ASSIGN_OR_RETURN(const UniqueFd tmp, process.OpenDirectory("/tmp"));
  const std::string name = fmt::format(".attach_pid{}", process.own_pid);
  struct stat info{};
  // HotSpot looks in its working directory first.
  const bool exists = stat(process.ProcPath("cwd/" + name).c_str(), &info) == 0 ||
                      fstatat(tmp.get(), name.c_str(), &info, AT_SYMLINK_NOFOLLOW) == 0;
  if (exists) {
    if (info.st_uid != process.uid || !S_ISREG(info.st_mode))
      return DataError("another user has a file named {} in its /tmp or working directory", name);
    // Another client has signalled, and a second signal would find the listener running.
    const absl::Duration age = absl::Now() - absl::TimeFromTimespec(info.st_mtim);
    if (AwaitSocket(process, std::min(kSignalPatience - age, kSignalPatience)).ok())
      return OkStatus();
    return DataError(
        "it has not served an earlier request for its attach socket. If it is not stuck, delete {} "
        "from its /tmp or working directory",
        name);
  }
  {
    const AsOwnerOf owner(process);
    const UniqueFd file(
        openat(tmp.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file && errno == EEXIST) return AwaitSocket(process, kSignalPatience);
    if (!file) return DataError("cannot create /tmp/{} for it: {}", name, LastSystemError());
    fstat(file.get(), &info);
  }
  Status status = ConnectToJvm(process).status();
  if (absl::IsNotFound(status)) {
    if (info.st_uid != process.uid) {
      status = DataError("cannot create a file in its /tmp that belongs to its user");
    } else if (kill(process.pid, SIGQUIT) != 0) {
      status = DataError("cannot signal it: {}", LastSystemError());
    } else if (status = AwaitSocket(process, kSignalPatience); absl::IsNotFound(status)) {
      // Without the file, a JVM that recovers would take the signal to ask for a thread dump.
      return DataError(
          "it has not opened its attach socket in {}, and may be stuck. /tmp/{} is left in place, "
          "so that it opens the socket if it recovers",
          absl::FormatDuration(kSignalPatience), name);
    }
  }
  unlinkat(tmp.get(), name.c_str(), 0);
  return status;
}

}  // namespace

Status EnsureAttachSocket(const Process& process) {
  const absl::Duration deadline = Uptime() + kStartUpPatience;
  for (;; absl::SleepFor(kSocketPause)) {
    ASSIGN_OR_RETURN(const Process now, Process::Find(process.pid));
    if (now.started != process.started) return DataError("it has ended");
    if (now.stopped) return DataError("it is stopped. To continue it, run: kill -CONT {}", now.pid);
    if (Status connected = ConnectToJvm(now).status(); !absl::IsNotFound(connected))
      return connected;
    Status safe = CheckSignalIsSafe(now);
    if (safe.ok()) return Signal(now);
    if (!absl::IsUnavailable(safe) || Uptime() > deadline) return safe;
  }
}

}  // namespace jfrview
