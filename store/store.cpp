#include "store/store.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include "base/lists.h"
#include "base/output_file.h"
#include "parser/recording/chunk_copies.h"
#include "parser/recording/window.h"
#include "store/store_layout.h"

namespace jfrview {
namespace {

constexpr absl::Duration kLastMinutes = absl::Minutes(5);
// It must be written within the second that an exit may take.
constexpr uint64_t kLargestStoredFile = 64 << 20;
// A store that the user has named keeps so many, as names can change with each release.
constexpr size_t kAbandonedServicesKept = 3;
constexpr std::string_view kUnfinished = ".tmp";

// Anybody can take a name in a temporary directory, so the usual one can have a random ending.
StatusOr<OwnDirectory> OpenDefaultRoot(const std::string& temporary, bool create) {
  const std::string usual = fmt::format("{}{}", kStorePrefix, geteuid());
  for (const std::string& name : NamesIn(temporary)) {
    if (name != usual && !name.starts_with(usual + ".")) continue;
    if (auto root = OwnDirectory::Open(fmt::format("{}/{}", temporary, name)); root.ok())
      return root;
  }
  std::string path = fmt::format("{}/{}", temporary, usual);
  if (!create) return absl::NotFoundError("there is no store");
  if (auto root = OwnDirectory::Make(path); root.ok()) return root;
  path += ".XXXXXX";
  if (mkdtemp(path.data()) == nullptr)
    return DataError("cannot create a folder in {}: {}", temporary, LastSystemError());
  return OwnDirectory::Open(path);
}

// As many as reach into the last minutes and fit into `size`, but at least one.
std::span<const ChunkLocation> LastMinutesOf(std::span<const ChunkLocation> chunks, uint64_t size) {
  const int64_t from = EndOfData(chunks) - absl::ToInt64Nanoseconds(kLastMinutes);
  size_t first = chunks.size() - 1;
  for (uint64_t taken = chunks.back().header.size; first > 0; --first) {
    const ChunkLocation& earlier = chunks[first - 1];
    taken += earlier.header.size;
    if (earlier.end() < from || taken > size) break;
  }
  return chunks.subspan(first);
}

Status WriteStoredFile(const std::string& path, std::span<const ChunkLocation> chunks,
                       std::string_view summary = "") {
  const std::string scratch = fmt::format("{}{}", path, kUnfinished);
  const UniqueFd file = CreateLocked(scratch);
  if (!file) return DataError("cannot create a file in the store: {}", LastSystemError());
  const absl::Cleanup remove = [&] { unlink(scratch.c_str()); };
  for (const ChunkLocation& chunk : chunks) {
    RETURN_IF_ERROR(
        CopyChunk(chunk, [&](std::string_view bytes) { return WriteAll(file.get(), bytes); }));
  }
  RETURN_IF_ERROR(WriteAll(file.get(), summary));
  if (std::rename(scratch.c_str(), path.c_str()) == 0) return OkStatus();
  return DataError("cannot name a file in the store: {}", LastSystemError());
}

bool IsUnfinished(std::string_view name) {
  return absl::ConsumeSuffix(&name, kUnfinished) && (ParseStoredName(name) || ParseDatedName(name));
}

std::vector<DeadRecording> AllFilesOf(const std::string& folder) {
  std::vector<DeadRecording> files = StoredFiles(folder, "");
  AddAll(files, IncidentFiles(folder, ""));
  AddAll(files, HistoryFiles(folder));
  return files;
}

// The service's own comes last.
std::vector<std::string> FoldersOf(const std::string& service) {
  return {fmt::format("{}/{}", service, kIncidentFolder),
          fmt::format("{}/{}", service, kHistoryFolder), service};
}

void RemoveUnfinished(const std::string& path) {
  const StatusOr<OwnDirectory> folder = OwnDirectory::Open(path);
  if (!folder.ok()) return;
  for (const std::string& name : NamesIn(folder->path())) {
    if (IsUnfinished(name) && IsAbandoned(folder->PathOf(name)))
      unlink(folder->PathOf(name).c_str());
  }
}

// The folders of abandoned services, each as if its last run had ended when it was last in use.
// What a JVM was writing there when it died is deleted on the way.
std::vector<DeadRecording> SweepServices(const std::string& root) {
  std::vector<DeadRecording> services;
  for (const std::string& service : NamesIn(root)) {
    const std::string path = fmt::format("{}/{}", root, service);
    const StatusOr<OwnDirectory> folder = OwnDirectory::Open(path);
    struct stat info{};
    if (!folder.ok() || fstat(folder->fd(), &info) != 0) continue;
    for (const std::string& one : FoldersOf(path)) RemoveUnfinished(one);
    if (absl::Now() - absl::TimeFromTimespec(info.st_mtim) > kRetentionPeriod &&
        !AllFilesOf(path).empty())
      services.push_back({{.service = service, .end = absl::TimeFromTimespec(info.st_mtim)}, path});
  }
  return services;
}

}  // namespace

uint64_t ServiceStore::BudgetOfService() const {
  return is_default() ? std::min(options_.budget, SharedBudgetOf(options_.temporary))
                      : options_.budget;
}

// One that the user names may be a volume of root's, or shared. The services' folders are private.
StatusOr<UniqueFd> ServiceStore::OpenRoot(bool create) const {
  UniqueFd root;
  if (is_default()) {
    ASSIGN_OR_RETURN(const OwnDirectory own, OpenDefaultRoot(options_.temporary, create));
    fchmod(own.fd(), 0700);
    root = UniqueFd(fcntl(own.fd(), F_DUPFD_CLOEXEC, 0));
  } else {
    RETURN_IF_ERROR(create ? MakePrivateDirectories(options_.root)
                           : CheckNoForeignLinks(options_.root));
    root = UniqueFd(open(options_.root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  }
  if (!root) return OpenFailure(options_.root);
  return root;
}

Status ServiceStore::Check(const std::string& service) const {
  if (is_default()) return OkStatus();
  RETURN_IF_ERROR(CheckNoForeignLinks(options_.root));
  const Status folder = OwnDirectory::Open(fmt::format("{}/{}", options_.root, service)).status();
  return absl::IsNotFound(folder) ? OkStatus() : folder;
}

std::vector<DeadRecording> ServiceStore::Excess(const std::string& root, const std::string& service,
                                                std::span<const DeadRecording> coming) const {
  StoreLimits limits{.of_service = BudgetOfService(), .history = options_.history};
  if (is_default()) limits.of_all = SharedBudgetOf(options_.temporary);
  return FindExcess(root, service, limits, coming);
}

std::string ServiceStore::FolderOf(const std::string& service) const {
  const StatusOr<UniqueFd> root = OpenRoot(false);
  return root.ok() ? fmt::format("{}/{}", ReadLink(PathOfDescriptor(root->get())), service) : "";
}

StatusOr<ServiceStore::Folders> ServiceStore::MakeFolders(const std::string& service) const {
  ASSIGN_OR_RETURN(UniqueFd root, OpenRoot(true));
  close(openat(root.get(), std::string(kStoreMarker).c_str(),
               O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  ASSIGN_OR_RETURN(OwnDirectory folder,
                   OwnDirectory::Make(fmt::format("{}/{}", PathOfDescriptor(root.get()), service)));
  return Folders{std::move(root), std::move(folder)};
}

Status ServiceStore::SaveDated(DeadRecording file, std::span<const ChunkLocation> chunks,
                               std::string_view summary) const {
  const Run& run = file.run;
  ASSIGN_OR_RETURN(const Folders folders, MakeFolders(run.service));
  const std::string root = PathOfDescriptor(folders.root.get());
  const bool is_history = file.kind == DeadRecording::Kind::kHistory;
  const std::string_view part = is_history ? kHistoryFolder : kIncidentFolder;
  ASSIGN_OR_RETURN(const OwnDirectory folder, OwnDirectory::Make(folders.service.PathOf(part)));
  const std::string name = DatedName(run.end, run.pid);
  file.path = fmt::format("{}/{}/{}/{}", root, run.service, part, name);
  file.size = SizeOfChunks(chunks) + summary.size();
  RETURN_IF_ERROR(CheckDiskRoom(folder.fd(), file.size + options_.spare_room));
  if (!is_history && std::ranges::count(Excess(root, run.service, {&file, 1}), file.path,
                                        &DeadRecording::path) != 0)
    return DataError("it does not fit into the store");
  RETURN_IF_ERROR(WriteStoredFile(folder.PathOf(name), chunks, summary));
  Prune(run.service);
  return OkStatus();
}

Status ServiceStore::UpdateIncident(const Run& run, std::string_view summary) const {
  ASSIGN_OR_RETURN(const UniqueFd root, OpenRoot(false));
  ASSIGN_OR_RETURN(
      const OwnDirectory service,
      OwnDirectory::Open(fmt::format("{}/{}", PathOfDescriptor(root.get()), run.service)));
  const std::string path =
      service.PathOf(fmt::format("{}/{}", kIncidentFolder, DatedName(run.end, run.pid)));
  UniqueFd fd(open(path.c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!fd) return OpenFailure(path);
  const File file(std::move(fd));
  const std::optional<ChunkLocation> old = SummaryOfIncident(file, path);
  if (!old || old->header.size != summary.size()) return DataError("its file has been changed");
  if (pwrite(file.fd(), summary.data(), summary.size(), static_cast<off_t>(old->offset)) < 0)
    return DataError("cannot write to the store: {}", LastSystemError());
  return OkStatus();
}

Status ServiceStore::Save(const Run& run, std::span<const ChunkLocation> chunks,
                          std::span<const ChunkLocation> samples) const {
  if (chunks.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const Folders folders, MakeFolders(run.service));
  const auto& [root, folder] = folders;
  DeadRecording file{run, folder.PathOf(StoredName(run))};
  if (OwnFile(file.path)) return OkStatus();
  // With less room, fewer minutes are better than none.
  Status failure;
  const uint64_t room = std::min(BudgetOfService() / 4, kLargestStoredFile);
  if (!samples.empty()) samples = LastMinutesOf(samples, room / 4);
  if (SizeOfChunks(samples) > room / 2) samples = {};
  for (chunks = LastMinutesOf(chunks, room - SizeOfChunks(samples)); !chunks.empty();
       chunks = chunks.subspan(1)) {
    file.size = SizeOfChunks(chunks) + SizeOfChunks(samples);
    failure = file.size > BudgetOfService()
                  ? DataError("its last chunk alone is larger than the store")
                  : CheckDiskRoom(folder.fd(), file.size + options_.spare_room);
    if (failure.ok() &&
        std::ranges::count(Excess(PathOfDescriptor(root.get()), run.service, {&file, 1}), file.path,
                           &DeadRecording::path) == 0) {
      std::vector<ChunkLocation> all(chunks.begin(), chunks.end());
      AddAll(all, samples);
      RETURN_IF_ERROR(WriteStoredFile(file.path, all));
      Prune(run.service);
      break;
    }
  }
  return failure;
}

void ServiceStore::Prune(const std::string& service) const {
  const StatusOr<UniqueFd> opened = OpenRoot(false);
  if (!opened.ok()) return;
  const std::string root = PathOfDescriptor(opened->get());
  if (const auto folder = OwnDirectory::Open(fmt::format("{}/{}", root, service)); folder.ok())
    futimens(folder->fd(), nullptr);
  for (const DeadRecording& gone :
       Expired(SweepServices(root), is_default() ? 0 : kAbandonedServicesKept, absl::Now())) {
    for (const DeadRecording& file : AllFilesOf(gone.path)) unlink(file.path.c_str());
    for (const std::string& folder : FoldersOf(gone.path)) rmdir(folder.c_str());
  }
  for (const DeadRecording& file : Excess(root, service, {})) {
    if (OwnFile(file.path)) unlink(file.path.c_str());
  }
}

}  // namespace jfrview
