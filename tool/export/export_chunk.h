// From one chunk to its Parquet files.
#pragma once

#include "query/decode/event_filter.h"
#include "tool/export/export_folder.h"
#include "tool/host/jvm_identity.h"

namespace jfrview {

struct ExportCounts {
  uint64_t events = 0;
  uint64_t files = 0;
  uint64_t stacks = 0;
  // Files that were kept, since they are from a longer copy of their chunk.
  uint64_t kept_files = 0;
};

// The chunk is all in memory. Its stacks are stored before any event that names them. Secrets are
// masked. OutOfRange if the chunk takes too much work, and nothing of it is then stored.
Status ExportChunk(Chunk& chunk, const JvmIdentity& jvm, const EventFilter& filter,
                   const Budget& budget, ExportFolder& folder, ExportCounts& counts);

}  // namespace jfrview
