// The thread that computes what watch shows, so that keys never wait for a view or a JVM.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/condition.h"
#include "base/unique_fd.h"
#include "query/cache/result_cache.h"
#include "tool/watch/watch_page.h"
#include "tool/watch/watch_source.h"
#include "views/request/question.h"
#include "views/result/triage.h"

namespace jfrview {

// All that one refresh has found.
struct Snapshot {
  WatchTarget target;
  SourceState state;
  std::vector<VitalSign> vital_signs;
  // Or why there is none.
  StatusOr<PageText> page = PageText();
  Notes notes;
};

class Refresher {
 public:
  // Borrows the catalog.
  Refresher(WatchedSource source, Request options, const Catalog& catalog);
  Refresher(const Refresher&) = delete;
  Refresher& operator=(const Refresher&) = delete;
  ~Refresher();

  Status Start();

  // Another target than the last cuts short the work on that.
  void Ask(const WatchTarget& target);

  // Can be read when there is a snapshot that Latest() has not given.
  int fd() const { return news_.get(); }
  // Null until the first is done.
  std::shared_ptr<const Snapshot> Latest();

 private:
  void Run();
  void Refresh(const WatchTarget& target, bool is_due);
  Status ComputeVitalSigns(Snapshot& snapshot, Budget& budget);

  // Only the thread uses these.
  WatchedSource source_;
  const Request options_;
  const Catalog& catalog_;
  ResultCache cache_;
  // What the latest snapshot answers, unless there is newer data.
  std::optional<WatchTarget> answered_;

  UniqueFd news_;
  Mutex mutex_;
  Condition changed_;
  std::optional<WatchTarget> target_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> interrupted_ = false;
  std::atomic<bool> stopping_ = false;
  std::shared_ptr<const Snapshot> latest_ ABSL_GUARDED_BY(mutex_);
  std::thread thread_;
};

}  // namespace jfrview
