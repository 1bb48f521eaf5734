// The `stat` file of a process or a thread, in /proc.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <absl/time/time.h>

namespace jfrview {

struct ProcStat {
  // `directory` is that of the process or thread. Empty if it has ended.
  static std::optional<ProcStat> Read(const std::string& directory);

  // It can hold any byte.
  std::string name;
  // The kernel's letter: R, S, D, T, Z and so on.
  char state = '?';
  absl::Duration cpu_time;
  int64_t threads = 0;
  // Since the machine booted.
  absl::Duration started;
};

}  // namespace jfrview
