#include "store/store_layout.h"

#include <sys/stat.h>

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/file.h"
#include "base/lists.h"

namespace jfrview {
namespace {

// In containers many JVMs have one pid, hence the fraction of a second.
constexpr std::string_view kEndFormat = "%Y-%m-%dT%H.%M.%E6SZ";
constexpr std::string_view kEndingNames[] = {"ended", "terminated", "failed"};

bool IsStore(std::string_view directory) {
  return access(fmt::format("{}/{}", directory, kStoreMarker).c_str(), F_OK) == 0;
}

bool IsRealDirectory(const std::string& path) {
  struct stat info{};
  return lstat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode);
}

void AddStore(const std::string& root, std::vector<DeadRecording>& all) {
  if (!IsStore(root)) return;
  for (const std::string& service : NamesIn(root)) {
    const std::string folder = fmt::format("{}/{}", root, service);
    if (IsRealDirectory(folder)) AddAll(all, StoredFiles(folder, service));
  }
}

}  // namespace

std::string_view NameOf(Ending ending) { return kEndingNames[static_cast<size_t>(ending)]; }

std::string StoredName(const Run& run) {
  return fmt::format(
      "{}_pid{}_ran{}s_{}.jfr", absl::FormatTime(kEndFormat, run.end, absl::UTCTimeZone()), run.pid,
      std::clamp<int64_t>(absl::ToInt64Seconds(run.length), 0, INT32_MAX), NameOf(run.ending));
}

std::optional<Run> ParseStoredName(std::string_view name) {
  std::vector<std::string_view> parts = absl::StrSplit(name, '_');
  Run run;
  uint32_t seconds = 0;
  if (parts.size() != 4 || !absl::ParseTime(kEndFormat, parts[0], &run.end, nullptr) ||
      !absl::SimpleAtoi(absl::StripPrefix(parts[1], "pid"), &run.pid) ||
      !absl::SimpleAtoi(absl::StripSuffix(absl::StripPrefix(parts[2], "ran"), "s"), &seconds))
    return std::nullopt;
  run.length = absl::Seconds(seconds);
  for (const Ending ending : {Ending::kWell, Ending::kTerminated, Ending::kFailed}) {
    run.ending = ending;
    if (StoredName(run) == name) return run;
  }
  return std::nullopt;
}

std::vector<DeadRecording> StoredFiles(const std::string& folder, std::string_view service) {
  std::vector<DeadRecording> files;
  for (const std::string& name : NamesIn(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    std::optional<Run> run = ParseStoredName(name);
    struct stat info{};
    if (!run || lstat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) continue;
    run->service = service;
    files.push_back({*std::move(run), path, static_cast<uint64_t>(info.st_size)});
  }
  return files;
}

std::vector<DeadRecording> FindStoredFiles(const std::string& directory) {
  std::vector<DeadRecording> all;
  if (IsStore(directory + "/..")) all = StoredFiles(directory, FileNameOf(directory));
  AddStore(directory, all);
  for (const std::string& name : NamesIn(directory)) {
    const std::string root = fmt::format("{}/{}", directory, name);
    if (name.starts_with(kStorePrefix) && IsRealDirectory(root)) AddStore(root, all);
  }
  SortOldestFirst(all);
  return all;
}

}  // namespace jfrview
