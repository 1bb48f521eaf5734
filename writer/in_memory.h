#pragma once

#include "parser/recording/recording.h"
#include "writer/chunk_writer.h"

namespace jfrview {

// The writer's chunk, in a file that only the recording holds. `name` is for messages.
StatusOr<Recording> RecordingInMemory(ChunkWriter& writer, const ChunkFrame& frame,
                                      const std::string& name);

}  // namespace jfrview
