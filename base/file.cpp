#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <system_error>

#include <absl/cleanup/cleanup.h>
#include <absl/time/time.h>

#include "base/text.h"

namespace jfrview {

Status OpenFailure(const std::string& path) {
  const bool absent = errno == ENOENT;
  const std::string message = fmt::format("cannot open {}: {}", path, LastSystemError());
  return absent ? absl::NotFoundError(message) : DataError("{}", message);
}

std::string LastSystemError() { return std::generic_category().message(errno); }

StatusOr<File> File::Open(const std::string& path) {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  UniqueFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat info{};
  if (!fd || fstat(fd.get(), &info) != 0) return OpenFailure(path);
  if (S_ISDIR(info.st_mode)) return DataError("{} is a directory, not a file", path);
  if (!S_ISREG(info.st_mode)) return DataError("{} is not a regular file", path);
  return File(std::move(fd));
}

Status File::ReadAt(uint64_t offset, std::span<uint8_t> into) const {
  while (!into.empty()) {
    const ssize_t count = pread(fd_.get(), into.data(), into.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return DataError("cannot read at byte {}: {}", offset, LastSystemError());
    if (count == 0) return DataError("the file ends early, at byte {}", offset);
    into = into.subspan(count);
    offset += count;
  }
  return OkStatus();
}

uint64_t File::CurrentSize() const {
  struct stat info{};
  return fstat(fd_.get(), &info) == 0 ? info.st_size : 0;
}

int64_t File::LastModified() const {
  struct stat info{};
  return fstat(fd_.get(), &info) == 0 ? absl::ToUnixNanos(absl::TimeFromTimespec(info.st_mtim)) : 0;
}

StatusOr<std::string> ReadWholeFile(const std::string& path, uint64_t max_bytes) {
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  const uint64_t size = file.CurrentSize();
  if (size > max_bytes) return DataError("{} is larger than {} bytes", path, max_bytes);
  std::string text(size, '\0');
  const Status read = file.ReadAt(0, AsWritableBytes(text));
  if (!read.ok()) return DataError("{}: {}", path, read.message());
  return text;
}

StatusOr<std::vector<std::string>> ListDirectory(const std::string& path) {
  DIR* directory = opendir(path.c_str());
  if (directory == nullptr) return OpenFailure(path);
  const absl::Cleanup closer = [directory] { closedir(directory); };
  std::vector<std::string> names;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
  while (const dirent* entry = readdir(directory)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::vector<std::string> NamesIn(const std::string& directory) {
  return ListDirectory(directory).value_or(std::vector<std::string>());
}

StatusOr<std::string> ReadSystemFile(const std::string& path) {
  const UniqueFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fd) return OpenFailure(path);
  std::string text;
  std::array<char, 8192> buffer;
  for (ssize_t count = 0; (count = read(fd.get(), buffer.data(), buffer.size())) != 0;) {
    if (count < 0 && errno != EINTR) return OpenFailure(path);
    text.append(buffer.data(), std::max<ssize_t>(count, 0));
  }
  return text;
}

std::string ReadLink(const std::string& path) {
  std::array<char, PATH_MAX> buffer;
  const ssize_t length = readlink(path.c_str(), buffer.data(), buffer.size());
  return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(length, 0))};
}

std::string_view WithoutTrailingSlashes(std::string_view path) {
  return path.substr(0, std::max<size_t>(path.find_last_not_of('/') + 1, 1));
}

std::string_view FileNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string DirectoryOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "."
                                         : std::string(path.substr(0, std::max<size_t>(slash, 1)));
}

bool IsSameFile(const std::string& a, const std::string& b) {
  struct stat first{};
  struct stat second{};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

std::string PathOfDescriptor(int fd) {
  // A thread can have descriptors of its own, but only on kernels that have this.
  static const bool kHasThreadSelf = access("/proc/thread-self/fd", F_OK) == 0;
  return fmt::format("/proc/{}/fd/{}", kHasThreadSelf ? "thread-self" : "self", fd);
}

}  // namespace jfrview
