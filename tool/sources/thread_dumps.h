// Files of thread dumps as a source. docs/threads.md lists the forms.
#pragma once

#include <vector>

#include "parser/recording/recording.h"

namespace jfrview {

// Collects the dumps of all files, since together they are a series.
class ThreadDumps {
 public:
  // False if the file has none. One that cannot be parsed is a DataError with its line.
  StatusOr<bool> Add(const File& file, const std::string& name);
  size_t size() const { return dumps_.size(); }

  // A chunk of jdk.ThreadDump events for each JVM.
  StatusOr<Recording> ToRecording() &&;

 private:
  struct Dump {
    // 0 if the dump does not say.
    int pid = 0;
    absl::Time time;
    std::string text;
  };

  Status AddDump(std::string_view text, size_t line, absl::Time fallback, const std::string& name);

  std::vector<Dump> dumps_;
  Notes notes_;
};

// By its first bytes alone, for the files of a folder.
bool StartsAsThreadDump(const std::string& path);

}  // namespace jfrview
