// Another process, as /proc shows it.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include <absl/time/time.h>

#include "base/status.h"
#include "base/unique_fd.h"

namespace jfrview {

struct Process {
  static constexpr pid_t kUnknownPid = 0;

  // NotFound if there is none, or it has ended, and a DataError if its `own_pid` cannot be known. A
  // thread's id gives its process.
  static StatusOr<Process> Find(pid_t pid);

  // All but this one.
  static std::vector<Process> All();

  // /proc/PID, and `rest` below it.
  std::string ProcPath(std::string_view rest = "") const;

  // A path by which this process can reach what that one calls `path`: the same if that serves.
  std::string Reach(const std::string& path) const;

  // The same, for a path that /proc gives as one of its descriptors or mappings.
  std::string ReachProcTarget(std::string_view target) const;

  // A directory of its own file system, in which no symbolic link leads out of that.
  StatusOr<UniqueFd> OpenDirectory(const std::string& path) const;

  bool HasThreadNamed(std::string_view thread_name) const;

  absl::Time StartTime() const;

  // False also if its pid is now another's.
  bool IsAlive() const;

  // The failure to report when its entries in /proc cannot be read.
  Status Unreadable() const;

  pid_t pid = 0;
  // In its own pid namespace. Only All() gives kUnknownPid, and Unreadable() then says why.
  pid_t own_pid = 0;
  // The effective ones.
  uid_t uid = 0;
  gid_t gid = 0;
  // Printable.
  std::string name;
  bool stopped = false;
  // Its first thread is gone, and with it most of what /proc shows.
  bool exiting = false;
  bool catches_quit = false;
  // Counted from the system's boot.
  absl::Duration started;
};

// While it lives, root acts with the user and group of a process. That holds for this thread.
// For anybody else it does nothing.
class AsOwnerOf {
 public:
  explicit AsOwnerOf(const Process& process);
  AsOwnerOf(const AsOwnerOf&) = delete;
  AsOwnerOf& operator=(const AsOwnerOf&) = delete;
  ~AsOwnerOf();

 private:
  bool switched_ = false;
  gid_t gid_;
};

// Set if the word is all digits.
std::optional<pid_t> PidIn(std::string_view word);

}  // namespace jfrview
