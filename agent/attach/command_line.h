// The words after JFR.view or JFR.query on a jcmd line.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "views/request/request.h"

namespace jfrview {

inline constexpr std::string_view kViewCommand = "JFR.view";
inline constexpr std::string_view kQueryCommand = "JFR.query";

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

// Known options come first. The rest of the line is the SQL, less one pair of double quotes around
// it.
StatusOr<ViewCommand> ParseQueryCommand(std::string_view line);

// Whether a line, which may be wrong in other ways, asks for JSON.
bool AsksForJson(std::string_view line);

}  // namespace jfrview
