// Telling apart the processes of a recording, and the streams of chunks that each has written.
#pragma once

#include <span>

#include "parser/format/chunk_location.h"

namespace jfrview {

// Sets each chunk's `origin`. `chunks` is oldest first.
//
// A chunk continues a stream if it starts where the stream's last one ended or, after a gap, if
// their tick counters started at the same moment. Streams belong to one process if their source
// says so in `process`. Where it says nothing, each stream counts as a process, except that
// thread samples join the JVM that they are of.
void AssignOrigins(std::span<ChunkLocation> chunks);

}  // namespace jfrview
