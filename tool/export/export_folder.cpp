#include "tool/export/export_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "base/file.h"

namespace jfrview {
namespace {

// Readers of tables pass over names that start with an underscore or a dot.
constexpr std::string_view kStackFolder = "stacks";
constexpr std::string_view kStackIndex = "stacks/_ids";
// The ids of a file of stacks, from before it is published until the index has them.
constexpr std::string_view kPendingIds = "stacks/_pending";

std::string_view BytesOfIds(std::span<const uint64_t> ids) {
  return {reinterpret_cast<const char*>(ids.data()), ids.size_bytes()};
}

std::string StackFileName(std::string_view ids) {
  return fmt::format("{}/{:016x}.parquet", kStackFolder, XXH64(ids.data(), ids.size(), 0));
}

// A recording can give a type any name.
std::string FolderOfType(std::string_view name) {
  constexpr size_t kLongestFolder = 200;
  const bool is_taken = absl::EqualsIgnoreCase(name, kStackFolder);
  std::string folder;
  for (const char c : name) {
    const bool is_plain = folder.empty() ? absl::ascii_isalnum(c) && !is_taken
                                         : absl::ascii_isalnum(c) || absl::StrContains("._$-", c);
    folder += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  if (!folder.empty() && folder.size() <= kLongestFolder) return folder;
  return fmt::format("{:.{}}~{:016x}", folder, kLongestFolder, XXH64(name.data(), name.size(), 0));
}

}  // namespace

StatusOr<ExportFolder> ExportFolder::Open(const std::string& path) {
  ExportFolder folder;
  folder.path_ = WithoutTrailingSlashes(path);
  RETURN_IF_ERROR(MakeFolder(fmt::format("{}/{}", folder.path_, kStackFolder)));
  const std::string index = fmt::format("{}/{}", folder.path_, kStackIndex);
  folder.index_ =
      UniqueFd(open(index.c_str(), O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (!folder.index_) return folder.Failure();
  RETURN_IF_ERROR(folder.WhileLocked([&] {
    // A copy of the tables alone. All stacks would be stored again, and joins would double.
    const auto names = NamesIn(DirectoryOf(index));
    if (folder.stacks_.empty() &&
        std::ranges::any_of(names, [](const auto& name) { return name.ends_with(".parquet"); }))
      return DataError("{} has stacks, but {} is lost. Export to a new directory", path,
                       kStackIndex);
    return OkStatus();
  }));
  return folder;
}

Status ExportFolder::Failure() const {
  return DataError("cannot use {}/{}: {}", path_, kStackIndex, LastSystemError());
}

std::string ExportFolder::PathOfEvents(std::string_view event_type, int64_t day,
                                       const ChunkHeader& chunk) const {
  return fmt::format("{}/{}/date={}/{}-{:x}.parquet", path_, FolderOfType(event_type),
                     absl::FormatCivilTime(absl::CivilDay(1970) + day), chunk.start,
                     static_cast<uint64_t>(chunk.start_ticks));
}

std::string ExportFolder::PathOfStacks(std::span<const uint64_t> ids) const {
  return fmt::format("{}/{}", path_, StackFileName(BytesOfIds(ids)));
}

Status ExportFolder::WhileLocked(absl::FunctionRef<Status()> change) {
  if (flock(index_.get(), LOCK_EX) != 0) return Failure();
  const absl::Cleanup unlock = [&] { flock(index_.get(), LOCK_UN); };
  RETURN_IF_ERROR(FinishPending());
  RETURN_IF_ERROR(ReadNewIds());
  return change();
}

// Also for a process that was killed halfway. An id does no harm if it is in the index twice.
Status ExportFolder::FinishPending() {
  const std::string pending = fmt::format("{}/{}", path_, kPendingIds);
  const StatusOr<std::string> ids = ReadWholeFile(pending, UINT32_MAX);
  if (!ids.ok()) return absl::IsNotFound(ids.status()) ? OkStatus() : ids.status();
  if (access(fmt::format("{}/{}", path_, StackFileName(*ids)).c_str(), F_OK) == 0) {
    const off_t size = lseek(index_.get(), 0, SEEK_END);
    if (ftruncate(index_.get(), size - size % off_t{sizeof(uint64_t)}) != 0 ||
        !WriteAll(index_.get(), *ids).ok() || fdatasync(index_.get()) != 0)
      return Failure();
  }
  return unlink(pending.c_str()) == 0 ? OkStatus() : Failure();
}

Status ExportFolder::ReadNewIds() {
  std::vector<uint64_t> ids(8192);
  while (true) {
    const ssize_t size = pread(index_.get(), ids.data(), ids.size() * sizeof(uint64_t),
                               static_cast<off_t>(index_read_));
    if (size < 0) return Failure();
    const std::span<const uint64_t> whole(ids.data(), size / sizeof(uint64_t));
    if (whole.empty()) return OkStatus();
    stacks_.insert(whole.begin(), whole.end());
    index_read_ += whole.size_bytes();
  }
}

Status ExportFolder::PublishStacks(ParquetFile& file, std::span<const uint64_t> ids) {
  ASSIGN_OR_RETURN(OutputFile pending, OutputFile::Create(fmt::format("{}/{}", path_, kPendingIds),
                                                          ids.size_bytes(), FileAccess::kByUmask));
  RETURN_IF_ERROR(pending.Write(BytesOfIds(ids)));
  RETURN_IF_ERROR(pending.Commit());
  RETURN_IF_ERROR(file.Publish().status());
  RETURN_IF_ERROR(FinishPending());
  return ReadNewIds();
}

}  // namespace jfrview
