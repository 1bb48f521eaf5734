// Finding a JVM's disk repository by the descriptor that it holds on its open chunk. That needs
// nothing from the JVM itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace jfrview {

// The pid in a name of the form yyyy_MM_dd_HH_mm_ss_PID, which a counter follows if it was taken.
// Empty for any other name.
std::optional<int> PidOfRepository(std::string_view name);

// `.jfr`, or `.part` for the open chunk of JDK 8 and 11.
bool IsChunkName(std::string_view name);
// Whether it is a chunk in a repository of that process.
bool IsChunkOf(std::string_view path, int pid);
// The files of the agent's thread samples. The JDK's tools pass them over.
bool IsSampleFileName(std::string_view name);
std::string SampleFileName(uint64_t number);

struct OpenChunk {
  // Under /proc. It opens the file even if that is deleted.
  std::string descriptor;
  // As the kernel gives it, which need not be a path that this process can use.
  std::string path;
  bool deleted = false;
  bool writable = false;
};

// `process` is a directory of /proc, and `own_pid` the pid that the process knows itself by.
StatusOr<std::vector<OpenChunk>> FindOpenChunks(const std::string& process, int own_pid);

// The repositories that this process writes to.
std::vector<std::string> FindOwnRepositories();

}  // namespace jfrview
