// One cause, and not five symptoms.
#pragma once

#include "views/triage/findings.h"

namespace jfrview {

// Moves each finding of one JVM that another explains into the symptoms of that one. `now` is
// the end of the window. Those that are left are complete.
Status FoldSymptoms(std::vector<RuleFinding>& findings, int64_t now);

}  // namespace jfrview
