// Mending a repository whose open chunk somebody has deleted, as temp cleaners do. The JVM writes
// on to the deleted file, but fails when it comes to close it, and on JDK 8 and 11 that breaks
// every later dump.
#pragma once

#include <string>
#include <vector>

#include "base/file.h"

namespace jfrview {

// Use it only while the recorder is locked, with a rotation between the two steps.
class DeletedChunk {
 public:
  // `paths` are the names that the JVM expects the chunk to have: the final one first. Empty files
  // take the place of any that are missing. Empty if the chunk's data was not deleted.
  static std::optional<DeletedChunk> StandIn(const std::vector<std::string>& paths);

  // Puts the data of the chunk, which is now closed, under its final name. The JVM takes it for
  // empty, so it is in views but not in dumps.
  void Restore() const;

 private:
  DeletedChunk(File data, std::string path) : data_(std::move(data)), path_(std::move(path)) {}

  File data_;
  std::string path_;
};

}  // namespace jfrview
