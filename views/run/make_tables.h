#pragma once

#include "views/result/answer.h"
#include "views/run/reading.h"

namespace jfrview {

// For any question but a profile or triage. With `compare`, the sheet is the comparison.
StatusOr<Tables> MakeTables(const Question& question, const Source& source, Resources resources);

}  // namespace jfrview
