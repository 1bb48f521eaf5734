// From the rows that a rule gave to its findings.
#pragma once

#include <vector>

#include "views/result/triage.h"
#include "views/triage/next_command.h"
#include "views/triage/site_path.h"

namespace jfrview {

using PathFinder =
    absl::FunctionRef<StatusOr<SitePath>(const std::string& events, const Value& site)>;

// `window` has the times that a next command needs to look at the same data; a finding that began
// later narrows them.
StatusOr<std::vector<Finding>> FindingsOf(const View& view, const Sheet& sheet,
                                          const NextView& window, const Source& source,
                                          PathFinder find_path);

}  // namespace jfrview
