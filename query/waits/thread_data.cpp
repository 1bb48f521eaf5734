#include "query/waits/thread_data.h"

#include <absl/container/flat_hash_set.h>

namespace jfrview {

std::vector<size_t> ThreadData::ChunksOf(const Recording& all, int64_t from, int64_t to) const {
  absl::flat_hash_set<int> jvms;
  for (const size_t index : window.chunks) jvms.insert(recording.chunks[index].origin.jvm);
  std::vector<size_t> chosen;
  for (size_t i = 0; i < all.chunks.size(); ++i) {
    const ChunkLocation& chunk = all.chunks[i];
    if (chunk.end() > from && chunk.start() < to && jvms.contains(chunk.origin.jvm))
      chosen.push_back(i);
  }
  return chosen;
}

}  // namespace jfrview
