#include "agent/disk/deleted_chunk.h"

#include <fcntl.h>

#include <cstdio>

#include "base/output_file.h"
#include "base/text.h"
#include "parser/recording/repository_search.h"
#include "store/private_directory.h"

namespace jfrview {

std::optional<DeletedChunk> DeletedChunk::StandIn(const std::vector<std::string>& paths) {
  const bool data_is_gone = access(paths.back().c_str(), F_OK) != 0;
  for (const std::string& path : paths) {
    if (access(path.c_str(), F_OK) == 0 || !MakePrivateDirectories(DirectoryOf(path)).ok())
      continue;
    const UniqueFd created(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  }
  if (!data_is_gone) return std::nullopt;
  for (const OpenChunk& chunk :
       FindOpenChunks("/proc/self", getpid()).value_or(std::vector<OpenChunk>())) {
    if (!chunk.deleted || FileNameOf(chunk.path) != FileNameOf(paths.back())) continue;
    if (StatusOr<File> data = File::Open(chunk.descriptor); data.ok())
      return DeletedChunk(*std::move(data), paths.front());
  }
  return std::nullopt;
}

// If it fails, the answers name the gap.
void DeletedChunk::Restore() const {
  const std::string scratch = path_ + ".new";
  const UniqueFd copy(open(scratch.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!copy) return;
  const uint64_t size = data_.CurrentSize();
  std::vector<uint8_t> buffer(64 << 10);
  bool copied = CheckDiskRoom(copy.get(), size).ok();
  for (uint64_t at = 0; copied && at < size; at += buffer.size()) {
    buffer.resize(std::min<uint64_t>(buffer.size(), size - at));
    copied = data_.ReadAt(at, buffer).ok() && WriteAll(copy.get(), AsChars(buffer)).ok();
  }
  if (!copied || std::rename(scratch.c_str(), path_.c_str()) != 0) unlink(scratch.c_str());
}

}  // namespace jfrview
