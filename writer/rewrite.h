// Copying a window of a recording to a new file, a chunk at a time.
#pragma once

#include <absl/functional/function_ref.h>

#include "parser/recording/scan.h"
#include "writer/chunk_writer.h"

namespace jfrview {

// Adds those of the events in `part` that are to stay. A chunk has several parts if the wall clock
// jumped in it. `span` is the time that the new chunk will say it covers, which the filler must
// widen if it moves an event.
using ChunkFiller =
    absl::FunctionRef<Status(Chunk& source, TimeRange part, ChunkWriter& target, TimeRange& span)>;

// `scan` is prepared, and gets the notes. `editor` may be null. Commits the file.
Status Rewrite(Scan& scan, OutputFile& output, Editor* editor, ChunkFiller fill);

}  // namespace jfrview
