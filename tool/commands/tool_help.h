// The text of `jfrview help`.
#pragma once

#include <string>

#include "tool/commands/command_table.h"

namespace jfrview {

std::string ToolOverview();

// Fails if the request's view file does not load.
StatusOr<std::string> HelpForCommand(const Command& command, const Request& request);

}  // namespace jfrview
