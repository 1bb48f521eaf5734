#pragma once

#include <span>
#include <string_view>

namespace jfrview {

// Runs the tool on the words after its own name. Returns the exit status: 0 for an answer, even a
// partial one, 1 for a problem with the data, 2 for one with the words, and 3 for --fail-on.
int RunTool(std::span<const std::string_view> words);

}  // namespace jfrview
