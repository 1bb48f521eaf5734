#include "store/store_layout.h"

#include <sys/stat.h>

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/file.h"
#include "base/lists.h"
#include "parser/recording/recording.h"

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

void AddStore(const std::string& root, std::vector<std::string>& folders) {
  if (!IsStore(root)) return;
  for (const std::string& service : NamesIn(root)) {
    std::string folder = fmt::format("{}/{}", root, service);
    if (IsRealDirectory(folder)) folders.push_back(std::move(folder));
  }
}

std::vector<DeadRecording> FilesIn(const std::string& folder, std::string_view service,
                                   std::optional<Run> (*parse)(std::string_view),
                                   DeadRecording::Kind kind) {
  std::vector<DeadRecording> files;
  for (const std::string& name : NamesIn(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    std::optional<Run> run = parse(name);
    struct stat info{};
    if (!run || lstat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) continue;
    run->service = service;
    files.push_back({*std::move(run), path, static_cast<uint64_t>(info.st_size), kind});
  }
  return files;
}

std::vector<DeadRecording> DatedFilesIn(const std::string& folder, std::string_view service,
                                        DeadRecording::Kind kind) {
  if (!IsRealDirectory(folder)) return {};
  return FilesIn(folder, service, ParseDatedName, kind);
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

std::string DatedName(absl::Time time, int pid) {
  return fmt::format("{}_pid{}.jfr", absl::FormatTime(kEndFormat, time, absl::UTCTimeZone()), pid);
}

std::optional<Run> ParseDatedName(std::string_view name) {
  const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(name, "_pid");
  Run run;
  const bool fits = absl::ParseTime(kEndFormat, parts.first, &run.end, nullptr) &&
                    absl::SimpleAtoi(absl::StripSuffix(parts.second, ".jfr"), &run.pid) &&
                    DatedName(run.end, run.pid) == name;
  return fits ? std::optional(run) : std::nullopt;
}

std::vector<DeadRecording> StoredFiles(const std::string& folder, std::string_view service) {
  return FilesIn(folder, service, ParseStoredName, DeadRecording::Kind::kRun);
}

std::vector<DeadRecording> IncidentFiles(const std::string& folder, std::string_view service) {
  return DatedFilesIn(fmt::format("{}/{}", folder, kIncidentFolder), service,
                      DeadRecording::Kind::kWarning);
}

std::vector<DeadRecording> HistoryFiles(const std::string& folder) {
  return DatedFilesIn(fmt::format("{}/{}", folder, kHistoryFolder), "",
                      DeadRecording::Kind::kHistory);
}

std::optional<ChunkLocation> SummaryOfIncident(const File& file, const std::string& path) {
  const uint64_t size = file.CurrentSize();
  for (uint64_t offset = 0; offset < size;) {
    const StatusOr<ChunkHeader> header = ReadChunkHeader(file, offset);
    if (!header.ok() || !header->has_data()) break;
    if (header->has_incident()) return ChunkLocation{path, offset, *header};
    offset += header->size;
  }
  return std::nullopt;
}

void ReadSeverities(std::vector<DeadRecording>& files) {
  for (DeadRecording& one : files) {
    if (one.kind != DeadRecording::Kind::kWarning) continue;
    const StatusOr<File> file = File::Open(one.path);
    const auto summary = file.ok() ? SummaryOfIncident(*file, one.path) : std::nullopt;
    if (summary && (summary->header.flags & ChunkHeader::kCriticalFlag) != 0)
      one.kind = DeadRecording::Kind::kCritical;
  }
}

std::vector<std::string> FindServiceFolders(const std::string& directory) {
  std::vector<std::string> folders;
  if (IsStore(directory + "/..")) folders.push_back(directory);
  AddStore(directory, folders);
  for (const std::string& name : NamesIn(directory)) {
    const std::string root = fmt::format("{}/{}", directory, name);
    if (name.starts_with(kStorePrefix) && IsRealDirectory(root)) AddStore(root, folders);
  }
  return folders;
}

std::vector<DeadRecording> FindStoredFiles(const std::string& directory) {
  std::vector<DeadRecording> all;
  for (const std::string& folder : FindServiceFolders(directory)) {
    AddAll(all, StoredFiles(folder, FileNameOf(folder)));
    std::vector<DeadRecording> incidents = IncidentFiles(folder, FileNameOf(folder));
    ReadSeverities(incidents);
    AddAll(all, incidents);
  }
  SortOldestFirst(all);
  return all;
}

}  // namespace jfrview
