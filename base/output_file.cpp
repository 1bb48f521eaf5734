#include "base/output_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include <absl/time/clock.h>

#include "base/environment.h"
#include "base/file.h"

namespace jfrview {
namespace {

constexpr uint64_t kSpareDiskRoom = 32 << 20;

// Processes in containers share pids.
std::string ScratchName(const std::string& directory) {
  static std::atomic<int> count = 0;
  return fmt::format("{}/.jfrview-{}-{}-{:x}.tmp", directory, getpid(), count++,
                     absl::GetCurrentTimeNanos());
}

// Sets `path` only if the file has had to get a name.
UniqueFd CreateUnnamed(const std::string& directory, mode_t mode, std::string& path) {
  UniqueFd fd(open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  // Without /proc it could never be given a name.
  if (fd ? access(PathOfDescriptor(fd.get()).c_str(), F_OK) == 0
         : errno != EOPNOTSUPP && errno != EISDIR)
    return fd;
  const std::string named = ScratchName(directory);
  fd = UniqueFd(open(named.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
  if (fd) path = named;
  return fd;
}

}  // namespace

Status WriteAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd state{fd, POLLOUT, 0};
      poll(&state, 1, -1);
    } else if (errno != EINTR) {
      return errno == EPIPE ? absl::CancelledError("the pipe is closed")
                            : DataError("{}", LastSystemError());
    }
  }
  return OkStatus();
}

Status CheckDiskRoom(int fd, uint64_t bytes) {
  struct statvfs info{};
  if (fstatvfs(fd, &info) != 0 || info.f_blocks == 0) return OkStatus();
  const uint64_t room = uint64_t{info.f_bavail} * info.f_frsize;
  // A small file system, such as a container's /dev/shm, would otherwise take nothing.
  const uint64_t spare = std::min(kSpareDiskRoom, uint64_t{info.f_blocks} * info.f_frsize / 4);
  if (bytes + spare <= room) return OkStatus();
  return DataError(
      "the disk is nearly full: {} kB are free, and {} kB must stay free for other programs",
      room >> 10, spare >> 10);
}

StatusOr<UniqueFd> CreateScratchFile() {
  // /tmp is often in memory.
  std::vector<std::string> directories = {"/var/tmp", "/tmp"};
  if (const std::string chosen(EnvironmentVariable("TMPDIR")); !chosen.empty())
    directories = {chosen};
  for (const std::string& directory : directories) {
    std::string path;
    UniqueFd fd = CreateUnnamed(directory, 0600, path);
    if (!path.empty()) unlink(path.c_str());
    if (fd) return fd;
  }
  return DataError("cannot make a temporary file in {}: {}. Name another directory in TMPDIR",
                   directories.back(), LastSystemError());
}

StatusOr<OutputFile> OutputFile::Create(const std::string& path, uint64_t size, FileAccess access) {
  OutputFile file(path);
  if (struct stat info{}; lstat(path.c_str(), &info) == 0) return file.Failure("it already exists");
  RETURN_IF_ERROR(file.Open(access));
  RETURN_IF_ERROR(file.Expect(size));
  return file;
}

StatusOr<OutputFile> OutputFile::CreateReplacement(const std::string& path, FileAccess access) {
  OutputFile file(path);
  file.replaces_ = true;
  RETURN_IF_ERROR(file.Open(access));
  return file;
}

Status OutputFile::Open(FileAccess access) {
  fd_ =
      CreateUnnamed(DirectoryOf(path_), access == FileAccess::kOwner ? 0600 : 0666, scratch_path_);
  return fd_ ? OkStatus() : Failure(LastSystemError());
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      fd_(std::move(other.fd_)),
      replaces_(other.replaces_),
      scratch_path_(std::exchange(other.scratch_path_, "")) {}

OutputFile::~OutputFile() {
  if (!scratch_path_.empty()) unlink(scratch_path_.c_str());
}

Status OutputFile::Failure(std::string_view cause) const {
  return DataError("cannot write {}: {}", path_, cause);
}

Status OutputFile::Expect(uint64_t size) const {
  const Status room = CheckDiskRoom(fd_.get(), size);
  return room.ok() ? room : Failure(room.message());
}

Status OutputFile::Write(std::string_view bytes) {
  const Status written = WriteAll(fd_.get(), bytes);
  return written.ok() ? written : Failure(written.message());
}

Status OutputFile::Commit() {
  if (fdatasync(fd_.get()) != 0) return Failure(LastSystemError());
  const std::string source = scratch_path_.empty() ? PathOfDescriptor(fd_.get()) : scratch_path_;
  if (linkat(AT_FDCWD, source.c_str(), AT_FDCWD, path_.c_str(), AT_SYMLINK_FOLLOW) == 0)
    return OkStatus();
  if (replaces_ && scratch_path_.empty()) {
    scratch_path_ = ScratchName(DirectoryOf(path_));
    if (linkat(AT_FDCWD, source.c_str(), AT_FDCWD, scratch_path_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      return Failure(LastSystemError());
  }
  // Some file systems have no hard links.
  if (!scratch_path_.empty() &&
      (replaces_ || (errno != EEXIST && access(path_.c_str(), F_OK) != 0)) &&
      std::rename(scratch_path_.c_str(), path_.c_str()) == 0)
    return OkStatus();
  return Failure(LastSystemError());
}

}  // namespace jfrview
