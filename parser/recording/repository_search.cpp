#include "parser/recording/repository_search.h"

#include <sys/stat.h>
#include <unistd.h>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/file.h"

namespace jfrview {

std::optional<int> PidOfRepository(std::string_view name) {
  constexpr size_t kPidPart = 6;
  const std::vector<std::string_view> parts = absl::StrSplit(name, '_');
  int pid = 0;
  const bool fits = name.find_first_not_of("0123456789_") == std::string_view::npos &&
                    parts.size() > kPidPart && absl::SimpleAtoi(parts[kPidPart], &pid);
  return fits ? std::optional(pid) : std::nullopt;
}

bool IsChunkName(std::string_view name) {
  return name.ends_with(".jfr") || name.ends_with(".part");
}

bool IsSampleFileName(std::string_view name) {
  return name.starts_with("threads-") && name.ends_with(".samples");
}

std::string SampleFileName(uint64_t number) { return fmt::format("threads-{:06}.samples", number); }

bool IsChunkOf(std::string_view path, int pid) {
  return IsChunkName(path) && PidOfRepository(FileNameOf(DirectoryOf(path))) == pid;
}

StatusOr<std::vector<OpenChunk>> FindOpenChunks(const std::string& process, int own_pid) {
  ASSIGN_OR_RETURN(const std::vector<std::string> numbers, ListDirectory(process + "/fd"));
  std::vector<OpenChunk> chunks;
  for (const std::string& number : numbers) {
    const std::string descriptor = fmt::format("{}/fd/{}", process, number);
    const std::string target = ReadLink(descriptor);
    std::string_view path = target;
    const bool deleted = absl::ConsumeSuffix(&path, " (deleted)");
    // The application may well have other recordings open, even those of other JVMs.
    if (IsChunkOf(path, own_pid)) {
      // The link has the mode that the file was opened with.
      struct stat link{};
      lstat(descriptor.c_str(), &link);
      chunks.push_back({descriptor, std::string(path), deleted, (link.st_mode & S_IWUSR) != 0});
    }
  }
  return chunks;
}

std::vector<std::string> FindOwnRepositories() {
  std::vector<std::string> directories;
  for (const OpenChunk& chunk :
       FindOpenChunks("/proc/self", getpid()).value_or(std::vector<OpenChunk>())) {
    directories.push_back(DirectoryOf(chunk.path));
  }
  return directories;
}

}  // namespace jfrview
