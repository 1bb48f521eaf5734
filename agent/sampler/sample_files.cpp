#include "agent/sampler/sample_files.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

#include <absl/time/clock.h>

#include "agent/disk/disk_room.h"
#include "base/file.h"
#include "parser/recording/repository_search.h"

namespace jfrview {
namespace {

// Beside the recording's maxsize.
constexpr uint64_t kShareOfMaxSize = 5;

Status WriteAt(int fd, uint64_t offset, std::string_view bytes) {
  const ssize_t written = pwrite(fd, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  if (written == std::ssize(bytes)) return OkStatus();
  return DataError("cannot write to the repository: {}",
                   written < 0 ? LastSystemError() : "it is full");
}

}  // namespace

bool SampleFiles::NeedsNewChunk(const std::string& directory, SampleTime now) const {
  constexpr uint64_t kUsualSize = 1 << 20;
  struct stat info{};
  if (!chunk_) return true;
  // The application needs them more.
  if (DescriptorsAreShort()) return false;
  if (DirectoryOf(files_.back().path) != directory || fstat(fd_.get(), &info) != 0 ||
      info.st_nlink == 0 || static_cast<uint64_t>(info.st_size) != chunk_->size())
    return true;
  // Each chunk repeats all threads, so a crowd gets longer ones.
  const uint64_t repeated = chunk_->first_size();
  const uint64_t limit =
      options_.max_size != 0 ? options_.max_size / kShareOfMaxSize / 4 : kUsualSize;
  const absl::Duration age = absl::Nanoseconds(now.ticks - chunk_->start().ticks);
  return chunk_->size() > std::max(std::min(kUsualSize, limit), 3 * repeated) ||
         age > absl::Minutes(5) * std::max<uint64_t>(repeated / (200 << 10), 1);
}

Status SampleFiles::Flush(SampleTime now, bool is_last) {
  const SampleChunk::Flush flush = chunk_->TakeFlush(now, is_last);
  files_.back().size = chunk_->size();
  files_.back().end = origin_ + absl::Nanoseconds(now.ticks);
  Status written;
  // Readers pass over a header with no size and offsets, but would take zeros for damage.
  if (flush.offset == ChunkHeader::kSize)
    written = WriteAt(fd_.get(), 0, HeaderOf({.is_finished = false}, 0, 0, 0));
  if (written.ok()) written = WriteAt(fd_.get(), flush.offset, flush.bytes);
  if (written.ok()) written = WriteAt(fd_.get(), 0, flush.header);
  if (!written.ok() && flush.offset == ChunkHeader::kSize) unlink(files_.back().path.c_str());
  if (!written.ok() || is_last) {
    chunk_.reset();
    fd_ = UniqueFd();
  }
  return written;
}

StatusOr<bool> SampleFiles::Write(const std::string& directory, const Round& round,
                                  const std::optional<ProcessFacts>& facts,
                                  std::span<const TracedOpen> opens) {
  const auto read_clocks = [this] {
    return SampleTime{absl::ToInt64Nanoseconds(Uptime() - origin_), absl::ToUnixNanos(absl::Now())};
  };
  const SampleTime now = read_clocks();
  const int64_t delay = now.ticks - absl::ToInt64Nanoseconds(round.time - origin_);
  const SampleTime seen{now.ticks - delay, now.wall - delay};
  // HotSpot aborts if the disk fills up.
  if (struct statvfs disk{}; statvfs(directory.c_str(), &disk) == 0 && disk.f_blocks != 0 &&
                             disk.f_bavail * disk.f_frsize < kLeastDiskRoom * 3 / 2) {
    if (chunk_) Flush(seen, true).IgnoreError();
    return DataError("the disk of the repository is nearly full");
  }
  const bool is_new = NeedsNewChunk(directory, seen);
  if (is_new) {
    if (chunk_) Flush(seen, true).IgnoreError();
    std::string path = fmt::format("{}/{}", directory, SampleFileName(++chunks_begun_));
    ASSIGN_OR_RETURN(fd_, keeper_.CreateSampleFile(path));
    files_.push_back({std::move(path)});
    chunk_.emplace(seen, origin_, chunks_begun_);
  }
  chunk_->Add(round, seen.ticks);
  if (facts) chunk_->Add(*facts, seen.ticks);
  for (const TracedOpen& open : opens) chunk_->Add(open, seen.ticks);
  RETURN_IF_ERROR(Flush(read_clocks(), false));
  RemoveOld();
  return is_new;
}

void SampleFiles::RemoveOld() {
  uint64_t size = 0;
  for (const Written& file : files_) size += file.size;
  while (files_.size() > 1 &&
         ((options_.max_size != 0 && size > options_.max_size / kShareOfMaxSize) ||
          (options_.max_age != absl::ZeroDuration() &&
           Uptime() - files_.front().end > options_.max_age))) {
    unlink(files_.front().path.c_str());
    size -= files_.front().size;
    files_.pop_front();
  }
}

void SampleFiles::RemoveAll() {
  chunk_.reset();
  fd_ = UniqueFd();
  for (const Written& file : std::exchange(files_, {})) unlink(file.path.c_str());
}

}  // namespace jfrview
