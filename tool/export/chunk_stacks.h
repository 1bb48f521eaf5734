// The stack traces of one chunk, under ids that depend on their frames alone.
#pragma once

#include <vector>

#include <absl/container/flat_hash_map.h>

#include "query/decode/decoder.h"
#include "tool/export/export_folder.h"

namespace jfrview {

inline Status TooMuchWork() { return absl::OutOfRangeError("it takes too much work to export"); }

// Borrows all three. The chunk is all in memory.
class ChunkStacks {
 public:
  ChunkStacks(const Chunk& chunk, Decoder& decoder, ExportFolder& folder)
      : chunk_(chunk), decoder_(decoder), folder_(folder) {}

  // Null for a trace without frames.
  Value IdOf(const Datum& trace);

  // While the folder is locked: adds those that it lacks, and gives their number.
  StatusOr<size_t> Store();

 private:
  struct Method {
    Value name;
    uint64_t hash = 0;
  };
  // Calls visit(method, line) from the top. A line below 1 is unknown.
  template <typename Visit>
  void ForEachFrame(const Datum& trace, Visit visit);
  Method MethodOf(const Datum& method, const Field& field);

  const Chunk& chunk_;
  Decoder& decoder_;
  ExportFolder& folder_;
  // Both by the place of the constant.
  absl::flat_hash_map<const uint8_t*, Value> ids_;
  absl::flat_hash_map<const uint8_t*, Method> methods_;
  absl::flat_hash_map<uint64_t, Datum> unstored_;
  std::vector<uint64_t> words_;
};

}  // namespace jfrview
