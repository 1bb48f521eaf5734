// Searching the bytes of a damaged file for what can still be read. Each search takes time in
// proportion to the bytes that it passes, and ends early if the file cannot be read.
#pragma once

#include <cstdint>
#include <optional>

#include "base/file.h"
#include "parser/format/chunk_header.h"

namespace jfrview {

// Fails unless the chunk that `header` describes, which has data, is all there at `offset`.
Status CheckChunkIsThere(const File& file, uint64_t offset, const ChunkHeader& header);

// The start of the first chunk from `offset` on, whole or not, or the end of the file.
uint64_t FindNextChunk(const File& file, uint64_t offset);

// The header of as much of the chunk at `offset` as had been flushed before `end`. Empty if no
// flush is whole, or the writer is one that leaves no trace of its flushes. It does not search
// the first `skipped` bytes of the chunk.
std::optional<ChunkHeader> FindLastFlush(const File& file, uint64_t offset, uint64_t end,
                                         uint64_t skipped = 0);

}  // namespace jfrview
