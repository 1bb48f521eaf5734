// The JVMs that can be seen from here, and the repositories that dead ones have left.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sources/live_source.h"

namespace jfrview {

struct RunningJvm {
  Process process;
  // Empty if unknown.
  std::string main_class;
  std::string version;
  // Empty if it cannot be looked into.
  std::optional<LiveJvm> live;
  Repository repository;
};

struct LeftRepository {
  std::string path;
  Repository repository;
};

// By pid. Native images are among them if they record.
std::vector<RunningJvm> FindRunningJvms();

// Oldest first. It looks in `bases`, in the temporary directories, and beside the repositories of
// the running JVMs.
std::vector<LeftRepository> FindLeftRepositories(std::span<const RunningJvm> running,
                                                 std::vector<std::string> bases);

}  // namespace jfrview
