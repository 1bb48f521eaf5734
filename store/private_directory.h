// Folders and files that only this user can read, where other users may be at work too.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

#include "base/file.h"
#include "base/status.h"
#include "base/unique_fd.h"

namespace jfrview {

// Fails if `path` leads through a symbolic link that is neither this user's nor root's, in a
// folder that all can write to.
Status CheckNoForeignLinks(const std::string& path);

// With all that are missing above it, each private. One that exists stays as it is.
Status MakePrivateDirectories(const std::string& path);

// A folder of this user's. It stays the same folder whatever happens to its name.
class OwnDirectory {
 public:
  // NotFound if there is none. Fails for a link, and for another user's.
  static StatusOr<OwnDirectory> Open(const std::string& path);
  // Makes it if need be, and closes it to others.
  static StatusOr<OwnDirectory> Make(const std::string& path);

  int fd() const { return fd_.get(); }

  // Both hold only in this process, and only while this lives.
  std::string path() const { return PathOfDescriptor(fd()); }
  std::string PathOf(std::string_view name) const { return fmt::format("{}/{}", path(), name); }

 private:
  explicit OwnDirectory(UniqueFd fd) : fd_(std::move(fd)) {}

  UniqueFd fd_;
};

// Set if `path` itself is a regular file of this user's.
std::optional<struct stat> OwnFile(const std::string& path);

// A new private file, whose lock says that its JVM lives. The kernel lets go of that however the
// JVM dies, and it holds across containers. On a failure, errno has the cause.
UniqueFd CreateLocked(const std::string& path);

// Whether it is a file of this user's whose lock nobody holds. Where locks do not work, none is.
bool IsAbandoned(const std::string& path);

// Takes the lock of such a file, so that no other agent counts it as abandoned.
UniqueFd TakeAbandoned(const std::string& path);

}  // namespace jfrview
