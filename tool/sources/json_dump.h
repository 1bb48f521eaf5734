// The JSON of jcmd's Thread.dump_to_file.
#pragma once

#include <string>

#include "base/status.h"

namespace jfrview {

// Gives the same dump in the command's plain form. A DataError starts with the number of the line.
StatusOr<std::string> PlainFormOfJsonDump(const std::string& json);

}  // namespace jfrview
