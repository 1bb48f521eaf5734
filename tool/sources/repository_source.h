// A JVM's disk repository, seen from outside, whether the JVM lives or not.
#pragma once

#include <string>
#include <vector>

#include <absl/time/clock.h>

#include "parser/recording/recording.h"

namespace jfrview {

struct Repository {
  // In the order of their names, and not yet arranged.
  Recording recording;
  Recording samples;
  // The path of a file whose events cannot be read, since its JVM has not closed or flushed it.
  std::string unreadable_chunk;
  // Of all its chunk files.
  uint64_t size = 0;
  // When the newest of them was written to.
  absl::Time modified = absl::InfinitePast();

  // A JVM that lives flushes every second.
  static constexpr absl::Duration kLongestSilence = absl::Seconds(2);
  bool WasJustWritten() const { return absl::Now() - modified < kLongestSilence; }

  // `name` is for the chunk and for messages. A file that is gone is passed over, and any other
  // failure becomes a note. With `hold`, the file is kept open, and so stays readable when the JVM
  // deletes it.
  void AddFile(const std::string& path, const std::string& name, bool hold);
  Status AddDirectory(const std::string& path, bool hold);
  void SetProcess(const ProcessId& process);
};

// The paths of the directories in `base` that are named as repositories are, oldest first.
std::vector<std::string> RepositoriesIn(const std::string& base);

}  // namespace jfrview
