// Recordings in files and pipes, packed or not, whatever their names.
#pragma once

#include <string>

#include "base/budget.h"
#include "parser/recording/recording.h"

namespace jfrview {

// `path` is "-" for stdin. The chunks are in stored order, and not yet arranged.
StatusOr<Recording> OpenFileSource(const std::string& path, const Budget& budget);

}  // namespace jfrview
