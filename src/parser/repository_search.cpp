#include "parser/repository_search.h"

#include <unistd.h>

#include <array>
#include <climits>

#include <absl/strings/str_split.h>

#include "base/file.h"

namespace jfrview {
namespace {

// yyyy_MM_dd_HH_mm_ss_PID, and a counter if that name was taken. The application may well have
// other recordings open, even those of other JVMs.
bool IsOwnRepositoryName(std::string_view name) {
  constexpr size_t kPidPart = 6;
  const std::vector<std::string_view> parts = absl::StrSplit(name, '_');
  return name.find_first_not_of("0123456789_") == std::string_view::npos &&
         parts.size() > kPidPart && parts[kPidPart] == std::to_string(getpid());
}

}  // namespace

std::vector<std::string> FindOwnRepositories() {
  std::vector<std::string> directories;
  const StatusOr<std::vector<std::string>> descriptors = ListDirectory("/proc/self/fd");
  if (!descriptors.ok()) return directories;
  std::array<char, PATH_MAX> buffer;
  for (const std::string& descriptor : *descriptors) {
    const ssize_t length =
        readlink(("/proc/self/fd/" + descriptor).c_str(), buffer.data(), buffer.size());
    const std::string_view path(buffer.data(), std::max<ssize_t>(length, 0));
    if (!path.ends_with(".jfr") && !path.ends_with(".part")) continue;
    const std::string_view directory = path.substr(0, path.rfind('/'));
    if (IsOwnRepositoryName(directory.substr(directory.rfind('/') + 1))) {
      directories.emplace_back(directory);
    }
  }
  return directories;
}

}  // namespace jfrview
