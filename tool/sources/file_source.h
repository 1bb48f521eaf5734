// Recordings in files and pipes, packed or not, whatever their names.
#pragma once

#include <string>

#include "base/budget.h"
#include "parser/recording/recording.h"
#include "tool/sources/thread_dumps.h"

namespace jfrview {

// `path` is "-" for stdin. The chunks are in stored order, and not yet arranged.
// A file of thread dumps goes to `dumps`, and gives no chunks.
StatusOr<Recording> OpenFileSource(const std::string& path, ThreadDumps& dumps,
                                   const Budget& budget);

}  // namespace jfrview
