// Telling apart the JVMs of a joined recording. A chunk does not say whose it is, but its clock
// does.
#pragma once

#include <vector>

#include "parser/format/chunk_header.h"

namespace jfrview {

struct Origin {
  // From 1, by the start of their data. A profiler with a clock of its own counts as another JVM.
  int jvm = 1;
  // How many the recording has.
  int jvms = 1;
};

// A chunk is its JVM's next if it starts where the last one ended. After a gap, it is if their tick
// counters started at the same moment.
class JvmNumbering {
 public:
  // For each chunk, oldest first.
  int Next(const ChunkHeader& header);

  int count() const { return static_cast<int>(newest_.size()); }

 private:
  // Of each JVM.
  std::vector<ChunkHeader> newest_;
};

}  // namespace jfrview
