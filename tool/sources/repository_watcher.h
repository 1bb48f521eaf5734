// Keeping up with a repository that a JVM writes to.
#pragma once

#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "base/unique_fd.h"
#include "parser/recording/recording.h"

namespace jfrview {

// Each chunk file is held open until it has been given whole, so that it can be read to its end
// after the JVM has deleted it.
class RepositoryWatcher {
 public:
  RepositoryWatcher();

  void AddDirectory(const std::string& path);

  // For a chunk that can be opened as `descriptor` only.
  void AddDeletedFile(const std::string& descriptor, const std::string& path);

  // Opens the files that have appeared, so that they are still there for the next Poll. Holding on
  // to more than a few would keep their disk from being freed.
  void HoldSomeNewFiles();

  // That limit was reached at some time.
  bool may_have_missed() const { return may_have_missed_; }

  // The chunks that are new or have grown since the last call, oldest first.
  Recording Poll();

  // Whether some chunk is still to be finished.
  bool has_open_chunk() const;

  // Becomes readable when a file appears.
  int fd() const { return events_.get(); }

 private:
  struct Held {
    std::string path;
    std::shared_ptr<const File> file;
    uint64_t given = 0;
    // It has had its note for being cut short.
    bool cut = false;
  };

  void Hold(File file, const std::string& path);
  void HoldNewFiles(size_t most);

  UniqueFd events_;
  Notes notes_;
  bool may_have_missed_ = false;
  std::vector<std::string> directories_;
  // By device and inode, since JDK 8 and 11 rename a chunk when they close it.
  absl::flat_hash_map<std::pair<uint64_t, uint64_t>, Held> held_;
  // The files that have been given whole, or cannot be opened, for as long as they exist.
  absl::flat_hash_set<std::string> done_paths_;
  // The newest of those chunks, which may yet turn up under another name.
  std::vector<ChunkHeader::Identity> done_chunks_;
};

}  // namespace jfrview
