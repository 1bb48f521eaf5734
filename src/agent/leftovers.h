// Capping what outlives the JVM: repositories after a kill, and the files of the option `keep`.
// A live agent holds a lock on what is its own, which the kernel lets go of however the JVM dies,
// and which holds across containers. Only what an agent made is ever deleted.
#pragma once

#include <string>

#include "base/status.h"
#include "base/unique_fd.h"

namespace jfrview {

// Marks a repository as the agent's. It counts as alive until the result is closed.
UniqueFd ClaimRepository(const std::string& directory);

// Deletes all but the `retained` newest marked repositories in `base` whose JVMs are dead.
void PruneRepositories(const std::string& base, size_t retained);

struct KeptFile {
  std::string path;
  UniqueFd lock;
};

// Creates `directory` if need be, and an empty file in it for this JVM's recording.
StatusOr<KeptFile> ClaimKeptFile(const std::string& directory);

// Deletes all but the `retained` newest such files whose JVMs are dead, and any that they left
// empty.
void PruneKeptFiles(const std::string& directory, size_t retained);

}  // namespace jfrview
