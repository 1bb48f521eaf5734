// The thread that computes what watch shows, so that keys never wait for a view or a JVM.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/condition.h"
#include "base/unique_fd.h"
#include "tool/watch/watch_source.h"
#include "views/triage/triage.h"

namespace jfrview {

struct WatchQuestion {
  std::string view;
  // Zero is all data.
  absl::Duration window;
  int columns = 0;

  friend bool operator==(const WatchQuestion&, const WatchQuestion&) = default;
};

// All that one refresh has found.
struct Snapshot {
  WatchQuestion question;
  SourceState state;
  std::vector<VitalSign> vital_signs;
  // The view's text, or why there is none.
  StatusOr<std::vector<std::string>> lines = std::vector<std::string>();
  Notes notes;
};

// `options` with the question's view and window.
Request RequestFor(const WatchQuestion& question, Request options);

class Refresher {
 public:
  // Borrows the catalog.
  Refresher(WatchedSource source, Request options, const Catalog& catalog);
  Refresher(const Refresher&) = delete;
  Refresher& operator=(const Refresher&) = delete;
  ~Refresher();

  Status Start();

  // Another question than the last cuts short the work on that.
  void Ask(const WatchQuestion& question);

  // Can be read when there is a snapshot that Latest() has not given.
  int fd() const { return news_.get(); }
  // Null until the first is done.
  std::shared_ptr<const Snapshot> Latest();

 private:
  void Run();
  void Refresh(const WatchQuestion& question, bool is_due);
  Status Compute(Snapshot& snapshot, Budget& budget);

  // Only the thread uses these.
  WatchedSource source_;
  const Request options_;
  const Catalog& catalog_;
  ResultCache cache_;
  // What the latest snapshot answers, unless there is newer data.
  std::optional<WatchQuestion> answered_;

  UniqueFd news_;
  std::mutex mutex_;
  Condition changed_;
  std::optional<WatchQuestion> question_;
  std::atomic<bool> interrupted_ = false;
  std::atomic<bool> stopping_ = false;
  std::shared_ptr<const Snapshot> latest_;
  std::thread thread_;
};

}  // namespace jfrview
