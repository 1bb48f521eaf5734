#pragma once

#include "query/exec/chunk_pass.h"

namespace jfrview {

// Reads what is unread of a chunk. A huge one is cut into slices, which are read on up to `threads`
// threads. Where they begin depends on the chunk alone.
Status ReadChunk(Chunk& chunk, const Leaves& leaves, int threads, const Budget& budget,
                 ChunkResult& result);

}  // namespace jfrview
