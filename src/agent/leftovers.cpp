#include "agent/leftovers.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <optional>

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include "base/file.h"
#include "base/output_file.h"
#include "parser/repository_search.h"

namespace jfrview {
namespace {

constexpr const char* kMarkerName = ".jfrview";
constexpr std::string_view kKeptPrefix = "jfrview-";
constexpr int kInspectFlags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;

// The lock is taken before the file has its name, so that no other agent finds it unlocked.
UniqueFd CreateLocked(const std::string& path) {
  const std::string scratch = path + ".new";
  UniqueFd fd(open(scratch.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0640));
  if (!fd) return fd;
  flock(fd.get(), LOCK_EX | LOCK_NB);
  if (access(path.c_str(), F_OK) != 0 && rename(scratch.c_str(), path.c_str()) == 0) return fd;
  unlink(scratch.c_str());
  errno = EEXIST;
  return {};
}

// Set if the file is this user's, and nobody holds its lock. Where locks do not work, none is.
std::optional<struct stat> Abandoned(const UniqueFd& file) {
  struct stat info{};
  const bool abandoned = file && fstat(file.get(), &info) == 0 && S_ISREG(info.st_mode) &&
                         info.st_uid == geteuid() && flock(file.get(), LOCK_SH | LOCK_NB) == 0;
  return abandoned ? std::optional(info) : std::nullopt;
}

UniqueFd OpenOwnDirectory(const std::string& path) {
  UniqueFd directory(open(path.c_str(), kInspectFlags | O_DIRECTORY));
  struct stat info{};
  return directory && fstat(directory.get(), &info) == 0 && info.st_uid == geteuid()
             ? std::move(directory)
             : UniqueFd();
}

// The lengths of the numbers in NUMBER_NUMBER...; empty for any other text.
std::vector<size_t> NumberLengths(std::string_view text) {
  std::vector<size_t> lengths;
  if (text.find_first_not_of("0123456789_") != std::string_view::npos) return lengths;
  for (const std::string_view number : absl::StrSplit(text, '_')) lengths.push_back(number.size());
  return lengths;
}

// Both are exact, since `disassemble` names its parts by adding a number.
bool IsNamedByJfr(std::string_view name) {
  const std::vector<size_t> lengths = NumberLengths(name.substr(0, name.rfind('.')));
  return IsChunkName(name) && (lengths.size() == 6 || (lengths.size() == 7 && lengths[6] == 2));
}

bool IsNamedAsKept(std::string_view name) {
  if (!absl::ConsumePrefix(&name, kKeptPrefix) || !absl::ConsumeSuffix(&name, ".jfr")) return false;
  const std::vector<size_t> lengths = NumberLengths(name);
  return lengths.size() == 8 && lengths[7] == 6;
}

using Dated = std::vector<std::pair<absl::Time, std::string>>;

Dated AllButNewest(Dated all, size_t retained) {
  std::sort(all.begin(), all.end());
  all.resize(all.size() - std::min(all.size(), retained));
  return all;
}

}  // namespace

UniqueFd ClaimRepository(const std::string& directory) {
  return CreateLocked(fmt::format("{}/{}", directory, kMarkerName));
}

void PruneRepositories(const std::string& base, size_t retained) {
  Dated dead;
  for (const std::string& name : NamesIn(base)) {
    const std::string path = fmt::format("{}/{}", base, name);
    const UniqueFd directory = PidOfRepository(name) ? OpenOwnDirectory(path) : UniqueFd();
    if (!directory || !Abandoned(UniqueFd(openat(directory.get(), kMarkerName, kInspectFlags))))
      continue;
    absl::Time newest = absl::InfinitePast();
    for (const std::string& file : NamesIn(path)) {
      if (struct stat info{};
          IsNamedByJfr(file) && fstatat(directory.get(), file.c_str(), &info, 0) == 0)
        newest = std::max(newest, absl::TimeFromTimespec(info.st_mtim));
    }
    dead.emplace_back(newest, path);
  }
  for (const auto& [time, path] : AllButNewest(std::move(dead), retained)) {
    const UniqueFd directory = OpenOwnDirectory(path);
    for (const std::string& name : NamesIn(path)) {
      if (IsNamedByJfr(name)) unlinkat(directory.get(), name.c_str(), 0);
    }
    unlinkat(directory.get(), kMarkerName, 0);
    rmdir(path.c_str());
  }
}

StatusOr<KeptFile> ClaimKeptFile(const std::string& directory) {
  RETURN_IF_ERROR(MakeDirectories(directory));
  // In containers many JVMs have one pid, hence the fraction of a second.
  const absl::Time now = absl::Now();
  KeptFile kept{fmt::format("{}/{}{}_{}_{:06}.jfr", directory, kKeptPrefix,
                            absl::FormatTime("%Y_%m_%d_%H_%M_%S", now, absl::UTCTimeZone()),
                            getpid(), absl::ToUnixMicros(now) % 1'000'000)};
  kept.lock = CreateLocked(kept.path);
  if (!kept.lock) return DataError("cannot create a file in {}: {}", directory, LastSystemError());
  return kept;
}

void PruneKeptFiles(const std::string& directory, size_t retained) {
  Dated dead;
  for (const std::string& name : NamesIn(directory)) {
    if (!IsNamedAsKept(name)) continue;
    const std::string path = fmt::format("{}/{}", directory, name);
    const std::optional<struct stat> info = Abandoned(UniqueFd(open(path.c_str(), kInspectFlags)));
    if (info && info->st_size == 0) unlink(path.c_str());
    if (info && info->st_size != 0) dead.emplace_back(absl::TimeFromTimespec(info->st_mtim), path);
  }
  for (const auto& [time, path] : AllButNewest(std::move(dead), retained)) unlink(path.c_str());
}

}  // namespace jfrview
