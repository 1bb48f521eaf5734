#include "store/private_directory.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdio>

#include "base/file.h"

namespace jfrview {
namespace {

constexpr int kInspectFlags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;

// Calls `step` for each folder on the way to `path`, and for that itself.
template <typename Step>
Status ForEachPrefix(const std::string& path, const Step& step) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    RETURN_IF_ERROR(step(path.substr(0, end)));
  }
  return OkStatus();
}

Status CheckNotForeignLink(const std::string& path) {
  struct stat info{};
  const bool is_foreign = lstat(path.c_str(), &info) == 0 && S_ISLNK(info.st_mode) &&
                          info.st_uid != 0 && info.st_uid != geteuid();
  // Elsewhere, whoever could make it is trusted with the place, as a deploying user is.
  const bool is_public =
      stat(DirectoryOf(path).c_str(), &info) != 0 || (info.st_mode & S_IWOTH) != 0;
  return is_foreign && is_public ? DataError("{} is a link that belongs to another user", path)
                                 : OkStatus();
}

// NFS gives an exclusive lock only on a file that is open for writing.
UniqueFd Lock(const std::string& path, int kind) {
  const int access = kind == LOCK_EX ? O_RDWR : O_RDONLY;
  UniqueFd file(OwnFile(path) ? open(path.c_str(), kInspectFlags | access) : -1);
  return file && flock(file.get(), kind | LOCK_NB) == 0 ? std::move(file) : UniqueFd();
}

Status MakeIfMissing(const std::string& path) {
  if (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return OkStatus();
  return DataError("cannot create {}: {}", path, LastSystemError());
}

}  // namespace

Status CheckNoForeignLinks(const std::string& path) {
  return ForEachPrefix(path, CheckNotForeignLink);
}

Status MakePrivateDirectories(const std::string& path) {
  return ForEachPrefix(path, [](const std::string& prefix) {
    RETURN_IF_ERROR(MakeIfMissing(prefix));
    return CheckNotForeignLink(prefix);
  });
}

StatusOr<OwnDirectory> OwnDirectory::Open(const std::string& path) {
  UniqueFd fd(open(path.c_str(), kInspectFlags | O_RDONLY | O_DIRECTORY));
  struct stat info{};
  if (!fd || fstat(fd.get(), &info) != 0) return OpenFailure(path);
  if (info.st_uid != geteuid()) return DataError("{} belongs to another user", path);
  return OwnDirectory(std::move(fd));
}

StatusOr<OwnDirectory> OwnDirectory::Make(const std::string& path) {
  RETURN_IF_ERROR(MakeIfMissing(path));
  ASSIGN_OR_RETURN(OwnDirectory directory, Open(path));
  fchmod(directory.fd(), 0700);
  return directory;
}

std::optional<struct stat> OwnFile(const std::string& path) {
  struct stat info{};
  const bool is_own =
      lstat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode) && info.st_uid == geteuid();
  return is_own ? std::optional(info) : std::nullopt;
}

// The lock is taken before the file has its name, so that no other agent finds it unlocked.
UniqueFd CreateLocked(const std::string& path) {
  const std::string scratch = path + ".new";
  UniqueFd fd(open(scratch.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!fd) return fd;
  flock(fd.get(), LOCK_EX | LOCK_NB);
  if (access(path.c_str(), F_OK) != 0 && rename(scratch.c_str(), path.c_str()) == 0) return fd;
  unlink(scratch.c_str());
  errno = EEXIST;
  return {};
}

bool IsAbandoned(const std::string& path) { return static_cast<bool>(Lock(path, LOCK_SH)); }

UniqueFd TakeAbandoned(const std::string& path) { return Lock(path, LOCK_EX); }

}  // namespace jfrview
