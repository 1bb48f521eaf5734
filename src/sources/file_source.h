// Recordings in files and pipes, packed or not, whatever their names.
#pragma once

#include <string>

#include "base/budget.h"
#include "parser/recording.h"

namespace jfrview {

// `path` is "-" for stdin. The chunks are in stored order, and not yet arranged.
StatusOr<Recording> OpenFileSource(const std::string& path, const Budget& budget);

// Moves the chunks and notes of `more` to the end of `all`.
void Append(Recording&& more, Recording& all);

// The note for a file, of several, that could not be read.
Note LeftOut(const Status& failure);

}  // namespace jfrview
