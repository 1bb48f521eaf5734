// Choosing among the copies of one chunk, as several dumps of one JVM have them, and making one.
#pragma once

#include <absl/functional/function_ref.h>

#include "base/budget.h"
#include "parser/recording/recording.h"

namespace jfrview {

// `chunk`, or the same chunk at one of its spares if that has less damage. It reads them all, so
// whoever would notice damage anyway should ask only then. Out of budget, it gives `chunk`.
ChunkLocation SoundestCopy(const ChunkLocation& chunk, const Budget& budget);

// Whether each spare has the same bytes in the metadata record. False if one cannot be read.
bool SparesHaveSameMetadata(const ChunkLocation& chunk);

// Gives `write` the bytes of a chunk, piece by piece. An open chunk is copied up to its last flush,
// and marked as finished: the JDK would wait for more.
Status CopyChunk(const ChunkLocation& chunk, absl::FunctionRef<Status(std::string_view)> write);

}  // namespace jfrview
