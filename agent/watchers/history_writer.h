// Adds each minute to the store's history.
#pragma once

#include "agent/watchers/examiner.h"
#include "store/store.h"

namespace jfrview {

// A file has up to an hour of one JVM, and is replaced whole with each minute.
class HistoryFile {
 public:
  // Borrows `store`.
  explicit HistoryFile(const ServiceStore& store) : store_(store) {}

  // A minute that could not be written is written with the next of its file.
  Status Add(const Subject& jvm, Minute minute);

 private:
  const ServiceStore& store_;
  std::vector<Minute> minutes_;
};

class HistoryWriter {
 public:
  // Borrows all.
  HistoryWriter(Examiner& examiner, const ServiceStore& store, Subject& jvm)
      : examiner_(examiner), jvm_(jvm), file_(store) {}

  // Adds a minute if one is due. Empty if it has done nothing.
  std::optional<Status> Tick(absl::Time now);

 private:
  Examiner& examiner_;
  Subject& jvm_;
  HistoryFile file_;
  // The start of the next minute, or 0 for wherever the recording begins.
  int64_t next_ = 0;
  // By Uptime(). A JVM that ends sooner leaves nothing.
  absl::Duration due_ = Uptime() + absl::Minutes(1);
};

}  // namespace jfrview
