// Reading files and directories. Never maps a file: one that somebody truncates would kill the
// process with SIGBUS.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/unique_fd.h"

namespace jfrview {

// An open regular file. It stays readable after its name is deleted. Threads may share it.
class File {
 public:
  // NotFound if there is no such file; DataError for any other cause.
  static StatusOr<File> Open(const std::string& path);

  explicit File(UniqueFd fd) : fd_(std::move(fd)) {}

  int fd() const { return fd_.get(); }

  // Fills `into` wholly, or fails.
  Status ReadAt(uint64_t offset, std::span<uint8_t> into) const;
  // Asks the system each time, since a live chunk grows.
  uint64_t CurrentSize() const;
  // In nanoseconds since 1970.
  int64_t LastModified() const;

 private:
  UniqueFd fd_;
};

StatusOr<std::string> ReadWholeFile(const std::string& path, uint64_t max_bytes);

// The names in a directory, sorted, without "." and "..". NotFound if it does not exist.
StatusOr<std::vector<std::string>> ListDirectory(const std::string& path);

// The same, but empty if it cannot be listed.
std::vector<std::string> NamesIn(const std::string& directory);

// For files under /proc and /sys, which do not tell their size.
StatusOr<std::string> ReadSystemFile(const std::string& path);

// Empty if `path` is no symbolic link that can be read.
std::string ReadLink(const std::string& path);

// False if either cannot be reached.
bool IsSameFile(const std::string& a, const std::string& b);

// The root keeps its own.
std::string_view WithoutTrailingSlashes(std::string_view path);

// Both take a path with no slash at its end.
std::string_view FileNameOf(std::string_view path);
std::string DirectoryOf(std::string_view path);

// By the current errno: NotFound if there is no such file, and otherwise a DataError.
Status OpenFailure(const std::string& path);

// The system's text for the current errno.
std::string LastSystemError();

// It reaches the file even if that was deleted or renamed, from any thread that has the descriptor.
std::string PathOfDescriptor(int fd);

}  // namespace jfrview
