// Scripts that complete the tool's commands, options, views, pids and files.
#pragma once

#include <string>

namespace jfrview {

std::string BashCompletion();
std::string ZshCompletion();

}  // namespace jfrview
