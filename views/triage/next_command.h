// The command that a finding suggests, ready to be pasted into a shell.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "parser/recording/source.h"

namespace jfrview {

struct NextView {
  std::string view;
  // Keys and values.
  std::vector<std::pair<std::string, std::string>> options;
  std::optional<int64_t> from;
  std::optional<int64_t> to;
};

// Its options with `from` and `to`, as the command has them.
std::vector<std::pair<std::string, std::string>> OptionsOf(NextView next, const Source& source);

// For jcmd or the tool, as the source says.
std::string FormatCommand(const NextView& next, const Source& source);

// A glob that matches `name`, and has nothing that jcmd or a terminal would take for more than
// text.
std::string GlobFor(std::string_view name);

}  // namespace jfrview
