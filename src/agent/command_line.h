// The words after JFR.view on a jcmd line.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "views/request.h"

namespace jfrview {

struct ViewCommand {
  Request request;
  // No view is named, or help is asked for.
  bool help = false;
  // The line as the JDK's own command takes it: as typed, less `engine`.
  std::string line_for_jdk;
};

// `line` starts with the command's name. Options are key=value, in any order; quotes of either kind
// keep spaces in a value. With engine=jdk, the other words are the JDK's to judge.
StatusOr<ViewCommand> ParseViewCommand(std::string_view line);

}  // namespace jfrview
