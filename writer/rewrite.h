// Copying a window of a recording to a new file, a chunk at a time.
#pragma once

#include <absl/functional/function_ref.h>

#include "parser/recording/scan.h"
#include "writer/chunk_writer.h"

namespace jfrview {

// Adds the events that are to stay. `span` is the time that the new chunk will say it covers, which
// it must widen if it moves an event.
using ChunkFiller = absl::FunctionRef<Status(Chunk& source, ChunkWriter& target, TimeRange& span)>;

// `scan` is prepared, and gets the notes. `editor` may be null. Commits the file.
Status Rewrite(Scan& scan, OutputFile& output, Editor* editor, ChunkFiller fill);

}  // namespace jfrview
