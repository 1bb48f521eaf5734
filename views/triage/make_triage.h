// The diagnosis of one JVM, by the rules. docs/triage.md describes it.
#pragma once

#include "views/result/triage.h"
#include "views/run/reading.h"

namespace jfrview {

// For a question of the kind kTriage. It gives all findings, whatever the request's limit.
StatusOr<Triage> MakeTriage(const Question& question, const Source& source, Resources resources);

}  // namespace jfrview
