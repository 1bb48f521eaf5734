// Choosing the data that an incident's file holds.
#pragma once

#include <span>
#include <vector>

#include "parser/format/chunk_location.h"

namespace jfrview {

// As many of `chunks`, which are oldest first, as fit into `size`. That of the time `noticed` comes
// first, then those back to `onset`, then the later ones, and last those of the minutes before. A
// single chunk may take up to `most`.
std::span<const ChunkLocation> ChunksAround(std::span<const ChunkLocation> chunks, int64_t onset,
                                            int64_t noticed, uint64_t size, uint64_t most);

}  // namespace jfrview
