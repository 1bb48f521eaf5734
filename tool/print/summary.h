// `summary`: the count and size of each type's records, as JDK 25's `jfr summary` gives them.
#pragma once

#include <string>

#include "parser/recording/scan.h"

namespace jfrview {

// `scan` is prepared, and its window has a chunk.
StatusOr<std::string> Summarize(Scan& scan);

}  // namespace jfrview
