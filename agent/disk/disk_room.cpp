#include "agent/disk/disk_room.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <climits>

#include "base/budget.h"
#include "base/file.h"
#include "parser/recording/recording.h"
#include "parser/recording/repository_search.h"

namespace jfrview {
namespace {

// JFR's buffers, 10 MB by default, and the constants that close a chunk.
constexpr uint64_t kChunkReserve = 12 << 20;
// A server can have tens of thousands of descriptors to go through.
constexpr absl::Duration kSearchPause = absl::Seconds(5);

// A file system that does not tell its size counts as having room, and one without inodes as full.
uint64_t RoomOf(const struct statvfs& disk) {
  constexpr uint64_t kLeastInodes = 8;
  if (disk.f_files != 0 && disk.f_favail < kLeastInodes) return 0;
  return disk.f_blocks == 0 ? UINT64_MAX : uint64_t{disk.f_bavail} * disk.f_frsize;
}

}  // namespace

StatusOr<uint64_t> DiskRoomAt(const std::string& directory) {
  std::string existing = directory;
  while (access(existing.c_str(), F_OK) != 0 && errno == ENOENT &&
         existing != DirectoryOf(existing))
    existing = DirectoryOf(existing);
  struct statvfs disk{};
  if (access((existing + "/").c_str(), W_OK | X_OK) != 0 || statvfs(existing.c_str(), &disk) != 0) {
    return DataError("cannot write to {}: {}", directory, LastSystemError());
  }
  return RoomOf(disk);
}

// The lowest numbers are given out first, so the highest are the last to go.
bool DescriptorsAreShort() {
  constexpr int kWanted = 24;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return false;
  const auto end = static_cast<int>(std::min<rlim_t>(limit.rlim_cur, INT_MAX));
  int unused = 0;
  for (int fd = end - 1; fd >= std::max(end - 8 * kWanted, 0) && unused < kWanted; --fd)
    unused += fcntl(fd, F_GETFD) < 0 ? 1 : 0;
  return unused < kWanted;
}

Status CheckRoomForChunk(const std::string& directory) {
  if (DescriptorsAreShort()) return DataError("the JVM is nearly out of file descriptors");
  ASSIGN_OR_RETURN(const uint64_t room, DiskRoomAt(directory));
  return room < kLeastDiskRoom ? DataError("the disk of {} is nearly full", directory) : OkStatus();
}

Status CheckQuota(const std::string& directory, uint64_t size) {
  const UniqueFd probe(open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  const bool fits =
      probe && fallocate(probe.get(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(size)) == 0;
  return fits || errno != EDQUOT ? OkStatus()
                                 : DataError("the disk quota for {} is nearly used up", directory);
}

bool ChunkReserve::IsOurChunk(const std::string& descriptor) const {
  return chunk_ && IsSameFile(descriptor, PathOfDescriptor(chunk_.get()));
}

void ChunkReserve::FindChunk() {
  StatusOr<std::vector<OpenChunk>> found = FindOpenChunks("/proc/self", getpid());
  if (!found.ok()) return;
  std::erase_if(*found, [this](const OpenChunk& one) {
    return FileNameOf(one.descriptor) == std::to_string(chunk_.get());
  });
  for (const OpenChunk& one : *found) {
    if (!IsOurChunk(one.descriptor)) continue;
    descriptor_ = one.descriptor;
    return;
  }
  // This gives back the blocks past its end. Only a finished chunk is sure to grow no more.
  const File last(std::move(chunk_));
  const StatusOr<ChunkHeader> header = ReadChunkHeader(last, 0);
  if (header.ok() && header->finished && header->has_data() && header->size == last.CurrentSize()) {
    std::ignore = ftruncate(last.fd(), static_cast<off_t>(header->size));
  }
  reserved_to_ = 0;
  next_search_ = Uptime() + kSearchPause;
  for (const OpenChunk& one : *found) {
    // A dump has finished chunks open too, but only to read.
    if (!one.writable || one.deleted) continue;
    chunk_ = UniqueFd(open(one.path.c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    descriptor_ = one.descriptor;
    directory_ = DirectoryOf(one.path);
  }
}

std::optional<uint64_t> ChunkReserve::Refresh() {
  const bool had_chunk = static_cast<bool>(chunk_);
  if (had_chunk ? !IsOurChunk(descriptor_) : Uptime() >= next_search_) FindChunk();
  // A rotation may be half done.
  if (had_chunk && !chunk_) ExpectChunk();
  struct stat info{};
  struct statvfs disk{};
  if (!chunk_ || fstat(chunk_.get(), &info) != 0 || fstatvfs(chunk_.get(), &disk) != 0)
    return std::nullopt;
  const uint64_t size = chunk_size_ = info.st_size;
  if (reserved_to_ < size + kChunkReserve - (1 << 20) &&
      RoomOf(disk) > kLeastDiskRoom + kChunkReserve) {
    // Not every file system can, and then the frequent look at the free room must do.
    if (fallocate(chunk_.get(), FALLOC_FL_KEEP_SIZE, info.st_size, kChunkReserve) != 0 &&
        errno == EDQUOT)
      return 0;
    reserved_to_ = size + kChunkReserve;
  }
  return RoomOf(disk);
}

}  // namespace jfrview
