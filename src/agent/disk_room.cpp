#include "agent/disk_room.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/budget.h"
#include "base/file.h"
#include "parser/repository_search.h"

namespace jfrview {
namespace {

// JFR's buffers, 10 MB by default, and the constants that close a chunk.
constexpr uint64_t kChunkReserve = 12 << 20;
// A server can have tens of thousands of descriptors to go through.
constexpr absl::Duration kSearchPause = absl::Seconds(5);

// A file system that does not tell its size counts as having room.
uint64_t RoomOf(const struct statvfs& disk) {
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

bool ChunkReserve::IsOurChunk(const std::string& descriptor) const {
  return chunk_ && IsSameFile(descriptor, fmt::format("/proc/self/fd/{}", chunk_.get()));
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
  // Nobody has it open any more, so its size is final. This gives back the blocks past it.
  if (struct stat info{}; chunk_ && fstat(chunk_.get(), &info) == 0)
    std::ignore = ftruncate(chunk_.get(), info.st_size);
  chunk_ = UniqueFd();
  reserved_to_ = 0;
  next_search_ = Uptime() + kSearchPause;
  for (const OpenChunk& one : *found) {
    // A dump has finished chunks open too, but only to read.
    if (!one.writable || one.deleted) continue;
    chunk_ = UniqueFd(open(one.path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    descriptor_ = one.descriptor;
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
  const auto size = static_cast<uint64_t>(info.st_size);
  if (reserved_to_ < size + kChunkReserve - (1 << 20) &&
      RoomOf(disk) > kLeastDiskRoom + kChunkReserve) {
    // Not every file system can, and then the frequent look at the free room must do.
    std::ignore = fallocate(chunk_.get(), FALLOC_FL_KEEP_SIZE, info.st_size, kChunkReserve);
    reserved_to_ = size + kChunkReserve;
  }
  return RoomOf(disk);
}

}  // namespace jfrview
