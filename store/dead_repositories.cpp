#include "store/dead_repositories.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "base/file.h"
#include "parser/recording/repository_search.h"
#include "store/private_directory.h"
#include "store/service_name.h"

namespace jfrview {
namespace {

constexpr const char* kMarkerName = ".jfrview";
constexpr uint64_t kLargestMarker = 8 << 10;

// It is exact, since `disassemble` names its parts by adding a number.
bool IsNamedByJfr(std::string_view name) {
  const std::string_view stem = name.substr(0, name.rfind('.'));
  const std::vector<std::string_view> numbers = absl::StrSplit(stem, '_');
  return IsChunkName(name) && stem.find_first_not_of("0123456789_") == std::string_view::npos &&
         (numbers.size() == 6 || (numbers.size() == 7 && numbers[6].size() == 2));
}

std::vector<std::string> ChunksIn(const OwnDirectory& directory) {
  std::vector<std::string> paths;
  for (const std::string& name : NamesIn(directory.path())) {
    if (IsNamedByJfr(name) || IsSampleFileName(name)) paths.push_back(directory.PathOf(name));
  }
  return paths;
}

// Its three parts, each ended by a NUL.
RepositoryOwner OwnerOf(const OwnDirectory& directory) {
  const std::vector<std::string> parts = absl::StrSplit(
      ReadWholeFile(directory.PathOf(kMarkerName), kLargestMarker).value_or(""), '\0');
  int64_t start = 0;
  if (parts.size() < 4 || !absl::SimpleAtoi(parts[1], &start) ||
      parts[0].find('/') != std::string::npos || parts[0].starts_with('.'))
    return {};
  return {parts[0], absl::FromUnixSeconds(start), parts[2]};
}

struct Extent {
  void Add(const std::string& path) {
    const std::optional<struct stat> info = OwnFile(path);
    if (!info) return;
    // By blocks, as an open chunk has some past its end.
    size += static_cast<uint64_t>(info->st_blocks) * 512;
    modified = std::max(modified, absl::TimeFromTimespec(info->st_mtim));
  }

  uint64_t size = 0;
  absl::Time modified = absl::UnixEpoch();
};

Extent ExtentOf(const OwnDirectory& directory) {
  Extent extent;
  extent.Add(directory.PathOf(kMarkerName));
  for (const std::string& chunk : ChunksIn(directory)) extent.Add(chunk);
  return extent;
}

// JVMs in containers have one pid, so a file of that name must also be of that moment.
std::vector<std::string> EmergencyDumps(const RepositoryOwner& owner, int pid, absl::Time end) {
  constexpr absl::Duration kLongestCopy = absl::Minutes(1);
  std::vector<std::string> paths;
  for (const char* cause : {"err", "oom", "soe"}) {
    const std::string path = fmt::format("{}/hs_{}_pid{}.jfr", owner.working_directory, cause, pid);
    const std::optional<struct stat> info = OwnFile(path);
    if (owner.working_directory.empty() || !info) continue;
    const absl::Time modified = absl::TimeFromTimespec(info->st_mtim);
    if (modified >= owner.start && modified <= end + kLongestCopy) paths.push_back(path);
  }
  return paths;
}

}  // namespace

UniqueFd ClaimRepository(const std::string& directory, const RepositoryOwner& owner) {
  UniqueFd claim = CreateLocked(fmt::format("{}/{}", directory, kMarkerName));
  UpdateClaim(claim, owner);
  return claim;
}

void UpdateClaim(const UniqueFd& claim, const RepositoryOwner& owner) {
  const std::string text = fmt::format("{1}{0}{2}{0}{3}{0}", '\0', owner.service,
                                       absl::ToUnixSeconds(owner.start), owner.working_directory);
  std::ignore = pwrite(claim.get(), text.data(), text.size(), 0);
}

void DropClaim(const std::string& directory) {
  unlink(fmt::format("{}/{}", directory, kMarkerName).c_str());
}

void MakeRepositoryPrivate(const std::string& directory) {
  const StatusOr<OwnDirectory> own = OwnDirectory::Open(directory);
  if (!own.ok()) return;
  fchmod(own->fd(), 0700);
  for (const std::string& chunk : ChunksIn(*own)) {
    if (const auto info = OwnFile(chunk); info && (info->st_mode & 077) != 0)
      chmod(chunk.c_str(), 0600);
  }
}

bool IsLeftByDeadJvm(const std::string& directory) {
  const std::string path = fmt::format("{}/{}", directory, kMarkerName);
  const UniqueFd marker(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
  return marker && flock(marker.get(), LOCK_SH | LOCK_NB) == 0;
}

std::string ServiceOfRepository(const std::string& directory) {
  const std::string marker =
      ReadWholeFile(fmt::format("{}/{}", directory, kMarkerName), kLargestMarker).value_or("");
  const std::string name = marker.substr(0, marker.find('\0'));
  return IsServiceName(name) ? name : "";
}

std::vector<DeadRecording> FindDeadRepositories(const std::string& base) {
  std::vector<DeadRecording> dead;
  for (const std::string& name : NamesIn(base)) {
    const std::optional<int> pid = PidOfRepository(name);
    if (!pid) continue;
    const std::string path = fmt::format("{}/{}", base, name);
    const StatusOr<OwnDirectory> directory = OwnDirectory::Open(path);
    if (!directory.ok() || !IsAbandoned(directory->PathOf(kMarkerName))) continue;
    const RepositoryOwner owner = OwnerOf(*directory);
    Extent extent = ExtentOf(*directory);
    const absl::Time end = extent.modified;
    for (const std::string& dump : EmergencyDumps(owner, *pid, end)) extent.Add(dump);
    dead.push_back(
        {{owner.service, *pid, end, end - owner.start, Ending::kFailed}, path, extent.size});
  }
  return dead;
}

UniqueFd TakeDeadRepository(const std::string& directory) {
  return TakeAbandoned(fmt::format("{}/{}", directory, kMarkerName));
}

void RemoveEmergencyDump(const std::string& directory) {
  const StatusOr<OwnDirectory> own = OwnDirectory::Open(directory);
  const std::optional<int> pid = PidOfRepository(FileNameOf(directory));
  if (!own.ok() || !pid) return;
  for (const std::string& dump : EmergencyDumps(OwnerOf(*own), *pid, ExtentOf(*own).modified))
    unlink(dump.c_str());
}

void RemoveRepository(const std::string& directory) {
  RemoveEmergencyDump(directory);
  const StatusOr<OwnDirectory> own = OwnDirectory::Open(directory);
  if (!own.ok()) return;
  for (const std::string& chunk : ChunksIn(*own)) unlink(chunk.c_str());
  DropClaim(own->path());
  rmdir(directory.c_str());
}

}  // namespace jfrview
