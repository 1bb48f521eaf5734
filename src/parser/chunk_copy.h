#pragma once

#include <string_view>

#include <absl/functional/function_ref.h>

#include "parser/recording.h"

namespace jfrview {

// Gives `write` the bytes of a chunk, piece by piece. An open chunk is copied up to its last flush,
// and marked as finished: the JDK would wait for more.
Status CopyChunk(const ChunkLocation& chunk, absl::FunctionRef<Status(std::string_view)> write);

}  // namespace jfrview
