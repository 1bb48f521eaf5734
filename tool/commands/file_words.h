// What the commands that write recordings share.
#pragma once

#include <string>
#include <string_view>

#include "tool/commands/arguments.h"

namespace jfrview {

// Takes the last operand, which names the file to write.
StatusOr<std::string> TakeTarget(Arguments& arguments);

// "app.jfr.gz" is "app".
std::string_view WithoutRecordingEndings(std::string_view path);

std::string AbsolutePath(const std::string& path);

// To stdout. The files are the point, so it does not matter if that is closed.
void Narrate(const std::string& text);

}  // namespace jfrview
