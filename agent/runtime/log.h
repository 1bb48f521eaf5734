#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace jfrview {

// Writes "jfrview: MESSAGE" to stderr, or to the log file. The agent logs only what went wrong.
void Log(std::string_view message);

Status OpenLogFile(const std::string& path);
int LogDescriptor();

}  // namespace jfrview
