// From a question to its sheets.
#pragma once

#include <vector>

#include "views/request/question.h"
#include "views/run/run_views.h"

namespace jfrview {

StatusOr<std::vector<Sheet>> MakeSheets(const Question& question, const RunContext& context);

}  // namespace jfrview
