#include "tool/sources/repository_watcher.h"

#include <sys/inotify.h>
#include <sys/stat.h>

#include <array>

#include <absl/time/clock.h>

#include "base/lists.h"
#include "parser/recording/repository_search.h"

namespace jfrview {

RepositoryWatcher::RepositoryWatcher() : events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {}

// Without inotify, polling alone misses only a chunk that comes and goes between two looks.
void RepositoryWatcher::AddDirectory(const std::string& path) {
  if (IsIn(directories_, path)) return;
  directories_.push_back(path);
  inotify_add_watch(events_.get(), path.c_str(), IN_CREATE | IN_MOVED_TO);
}

void RepositoryWatcher::Hold(File file, const std::string& path) {
  struct stat info{};
  fstat(file.fd(), &info);
  Held& held = held_[{info.st_dev, info.st_ino}];
  held.path = path;
  if (held.file == nullptr) held.file = std::make_shared<File>(std::move(file));
}

void RepositoryWatcher::AddDeletedFile(const std::string& descriptor, const std::string& path) {
  if (StatusOr<File> file = File::Open(descriptor); file.ok()) Hold(*std::move(file), path);
}

void RepositoryWatcher::HoldSomeNewFiles() {
  constexpr size_t kMostHeld = 24;
  HoldNewFiles(kMostHeld);
}

void RepositoryWatcher::HoldNewFiles(size_t most) {
  std::array<char, 4096> ignored;
  while (read(events_.get(), ignored.data(), ignored.size()) > 0) {
  }
  absl::flat_hash_set<std::string> still_done;
  for (const std::string& directory : directories_) {
    for (const std::string& name : NamesIn(directory)) {
      const std::string path = fmt::format("{}/{}", directory, name);
      if (!IsChunkName(name)) continue;
      if (done_paths_.contains(path)) {
        still_done.insert(path);
        continue;
      }
      StatusOr<File> file = File::Open(path);
      if (file.ok() && held_.size() >= most) {
        may_have_missed_ = true;
      } else if (file.ok()) {
        Hold(*std::move(file), path);
      } else if (!absl::IsNotFound(file.status())) {
        notes_.push_back(LeftOut(file.status()));
        still_done.insert(path);
      }
    }
  }
  done_paths_ = std::move(still_done);
}

Recording RepositoryWatcher::Poll() {
  constexpr size_t kRememberedChunks = 64;
  HoldNewFiles(SIZE_MAX);
  Recording grown{.notes = std::exchange(notes_, {})};
  absl::erase_if(held_, [&](auto& entry) {
    Held& held = entry.second;
    struct stat info{};
    fstat(held.file->fd(), &info);
    // A header that cannot be read now may be one that is being written.
    Recording one = ReadRepositoryFile(*held.file, held.path).value_or(Recording());
    if (one.chunks.empty())
      return info.st_nlink == 0 && info.st_size == 0 && !held.path.ends_with(".part");
    const ChunkHeader header = one.chunks.front().header;
    const bool cut = one.chunks.front().cut;
    const bool repeated = IsIn(done_chunks_, header.identity());
    if (cut && !std::exchange(held.cut, true)) AddAll(grown.notes, one.notes);
    if (!repeated && (header.size > held.given || header.finished)) {
      grown.chunks.push_back({.path = held.path,
                              .header = header,
                              .held = held.file,
                              .clock_readings = one.chunks.front().clock_readings});
    }
    held.given = std::max(held.given, header.size);
    // One that is cut short may be a copy that somebody is still making.
    if (!header.finished) return cut && info.st_nlink == 0;
    done_paths_.insert(held.path);
    if (!repeated) done_chunks_.push_back(header.identity());
    return true;
  });
  std::sort(done_chunks_.begin(), done_chunks_.end(), std::greater());
  done_chunks_.resize(std::min(done_chunks_.size(), kRememberedChunks));
  SortAndNumber(grown.chunks, absl::Now());
  return grown;
}

bool RepositoryWatcher::has_open_chunk() const {
  // JDK 8 and 11 have an empty placeholder beside it.
  return std::any_of(held_.begin(), held_.end(), [](const auto& entry) {
    return entry.second.file->CurrentSize() > 0 || entry.second.path.ends_with(".part");
  });
}

}  // namespace jfrview
