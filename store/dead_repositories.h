// The repositories that killed and crashed JVMs leave. Only those that an agent marked are ever
// deleted, and only once their JVMs are dead.
#pragma once

#include <string>
#include <vector>

#include "base/unique_fd.h"
#include "store/retention.h"

namespace jfrview {

// What the marker says.
struct RepositoryOwner {
  std::string service;
  absl::Time start;
  // Where HotSpot copies the repository to if the JVM crashes or halts. Empty if that copy would
  // also be somebody else's recording.
  std::string working_directory;
};

// Marks a repository as the agent's. It counts as alive until the result is closed.
UniqueFd ClaimRepository(const std::string& directory, const RepositoryOwner& owner);
void UpdateClaim(const UniqueFd& claim, const RepositoryOwner& owner);
void DropClaim(const std::string& directory);

// Closes it and its chunks to other users.
void MakeRepositoryPrivate(const std::string& directory);

// For a reader, who may be another user. One without a marker may be a copy, so it is not.
bool IsLeftByDeadJvm(const std::string& directory);

// For a reader too. Empty if it has no marker.
std::string ServiceOfRepository(const std::string& directory);

// The marked ones in `base`. The service is empty if the marker does not name it.
std::vector<DeadRecording> FindDeadRepositories(const std::string& base);

// Locks a dead one against other agents. Empty if one of them was quicker.
UniqueFd TakeDeadRepository(const std::string& directory);

// Deletes the copy that HotSpot has made of it at a crash or halt.
void RemoveEmergencyDump(const std::string& directory);

// Deletes its chunks and marker, and HotSpot's copy of them. Any other file stays.
void RemoveRepository(const std::string& directory);

}  // namespace jfrview
