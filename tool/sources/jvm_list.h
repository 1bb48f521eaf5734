// The JVMs that can be seen from here, and what dead ones have left.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "store/store_layout.h"
#include "tool/sources/live_source.h"

namespace jfrview {

struct RunningJvm {
  bool has_data() const {
    return live && (!live->open_chunks.empty() || !repository.recording.chunks.empty());
  }

  Process process;
  // Empty if unknown.
  std::string main_class;
  std::string version;
  // Empty if it cannot be looked into.
  std::optional<LiveJvm> live;
  Repository repository;
  // Empty if it cannot be looked into.
  std::string service;
};

struct LeftRepository {
  std::string path;
  Repository repository;
};

// By pid. Native images are among them if they record.
std::vector<RunningJvm> FindRunningJvms();

// `bases`, the temporary directories, and those that have the repositories of the running JVMs.
std::vector<std::string> PlacesToSearch(std::span<const RunningJvm> running,
                                        std::vector<std::string> bases);

// Both give the oldest first.
std::vector<LeftRepository> FindLeftRepositories(std::span<const RunningJvm> running,
                                                 std::span<const std::string> bases);
std::vector<DeadRecording> FindAllStoredFiles(std::span<const std::string> bases);

}  // namespace jfrview
