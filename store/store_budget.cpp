#include "store/store_budget.h"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <absl/time/clock.h>

#include "base/lists.h"
#include "store/private_directory.h"
#include "store/store_layout.h"

namespace jfrview {
namespace {

// So that the folders of a service stay quick to list, each file counts as at least this share.
constexpr uint64_t kMostStoredFiles = 100;
constexpr uint64_t kMostHistoryFiles = 5000;
// The history may take one part in so many, of a service's budget and of that of all.
constexpr uint64_t kHistoryParts = 5;
constexpr uint64_t kSharedHistoryParts = 2;

class ExcessSearch {
 public:
  explicit ExcessSearch(std::span<const DeadRecording> coming) : coming_(coming) {}

  // A file has the minutes of up to an hour from the time in its name.
  void ExpireHistory(const std::vector<DeadRecording>& history, absl::Duration age) {
    for (const DeadRecording& file : history) {
      if (now_ - file.run.end > age + absl::Hours(1)) Remove(file);
    }
  }

  // Gives the size of what stays, which is the newest.
  uint64_t FitHistory(std::vector<DeadRecording> history, uint64_t budget, uint64_t least_size) {
    SortOldestFirst(history);
    uint64_t counted = 0;
    uint64_t kept = 0;
    for (auto file = history.rbegin(); file != history.rend(); ++file) {
      if (paths_.contains(file->path)) continue;
      counted += std::max(file->size, least_size);
      if (counted > budget) {
        Remove(*file);
      } else {
        kept += file->size;
      }
    }
    return kept;
  }

  void FitRecordings(std::vector<DeadRecording> files, uint64_t budget, uint64_t least_size) {
    std::erase_if(files, [&](const DeadRecording& file) {
      return std::ranges::count(coming_, file.path, &DeadRecording::path) != 0;
    });
    AddAll(files, coming_);
    std::erase_if(files, [&](const DeadRecording& file) { return paths_.contains(file.path); });
    uint64_t left = budget;
    bool fits = true;
    for (DeadRecording& file : files) {
      file.size = std::max(file.size, least_size);
      fits &= file.size <= left;
      left -= std::min(left, file.size);
    }
    if (fits) return;
    ReadSeverities(files);
    for (const DeadRecording& file : BeyondSize(std::move(files), budget, now_)) Remove(file);
  }

  std::vector<DeadRecording> excess;

 private:
  void Remove(const DeadRecording& file) {
    if (paths_.insert(file.path).second) excess.push_back(file);
  }

  const std::span<const DeadRecording> coming_;
  const absl::Time now_ = absl::Now();
  absl::flat_hash_set<std::string> paths_;
};

struct ServiceFiles {
  void Add(const std::string& root, const std::string& service) {
    const std::string folder = fmt::format("{}/{}", root, service);
    if (!OwnDirectory::Open(folder).ok()) return;
    AddAll(recordings, StoredFiles(folder, service));
    AddAll(recordings, IncidentFiles(folder, service));
    AddAll(history, HistoryFiles(folder));
  }

  std::vector<DeadRecording> recordings;
  std::vector<DeadRecording> history;
};

}  // namespace

uint64_t SharedBudgetOf(const std::string& temporary) {
  constexpr uint64_t kOnDisk = 1 << 30;
  constexpr uint64_t kInMemory = 64 << 20;
  struct statfs disk{};
  if (statfs(temporary.c_str(), &disk) != 0) return kInMemory;
  const uint64_t most =
      disk.f_type == TMPFS_MAGIC || disk.f_type == RAMFS_MAGIC ? kInMemory : kOnDisk;
  return disk.f_blocks == 0 ? most : std::min<uint64_t>(most, disk.f_blocks * disk.f_bsize / 10);
}

std::vector<DeadRecording> FindExcess(const std::string& root, const std::string& service,
                                      const StoreLimits& limits,
                                      std::span<const DeadRecording> coming) {
  ExcessSearch search(coming);
  ServiceFiles files;
  files.Add(root, service);
  search.ExpireHistory(files.history, limits.history);
  const uint64_t for_history = limits.of_service / kHistoryParts;
  uint64_t history = search.FitHistory(
      files.history, for_history, std::min<uint64_t>(for_history / kMostHistoryFiles, 1 << 14));
  const uint64_t rest = limits.of_service - history;
  search.FitRecordings(files.recordings, rest, rest / kMostStoredFiles);
  if (!limits.of_all) return std::move(search.excess);
  for (const std::string& other : NamesIn(root)) {
    if (other != service) files.Add(root, other);
  }
  history = search.FitHistory(files.history, *limits.of_all / kSharedHistoryParts, 0);
  search.FitRecordings(files.recordings, *limits.of_all - history, 0);
  return std::move(search.excess);
}

}  // namespace jfrview
