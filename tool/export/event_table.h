// The columns of one event type, and how an event fills them.
#pragma once

#include <vector>

#include "query/decode/path.h"
#include "tool/export/chunk_stacks.h"
#include "tool/host/jvm_identity.h"

namespace jfrview {

// Borrows the chunk.
class EventTable {
 public:
  EventTable(Chunk& chunk, const Type& type, const JvmIdentity& jvm);

  const std::vector<ParquetColumn>& columns() const { return columns_; }
  EventReader& event() { return event_; }

  // Of the event that is loaded.
  void AddRow(Decoder& decoder, ChunkStacks& stacks, ParquetFile& file) const;

 private:
  void AddColumn(const Path& path);

  EventReader event_;
  std::vector<ParquetColumn> columns_;
  // The first columns have these, and the others the paths.
  std::vector<Value> labels_;
  std::vector<BoundPath> paths_;
};

}  // namespace jfrview
