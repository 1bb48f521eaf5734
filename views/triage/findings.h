// From the rows that a rule gave to its findings.
#pragma once

#include <vector>

#include "views/result/triage.h"
#include "views/triage/next_command.h"

namespace jfrview {

// `window` has the times that a next command needs to look at the same data; a finding that began
// later narrows them.
StatusOr<std::vector<Finding>> FindingsOf(const View& view, const Sheet& sheet,
                                          const NextView& window, const Source& source);

}  // namespace jfrview
