// `compare`: what has changed in a view from one stretch of time, or one recording, to another.
#pragma once

#include <cstddef>

#include "base/budget.h"
#include "base/status.h"
#include "views/result/sheet.h"

namespace jfrview {

struct ComparedSide {
  // With all its rows, and with amounts in place of shares.
  const Sheet& sheet;
  // For which there is data.
  double seconds;
};

// A UsageError if the view does not aggregate. `limit` is the most rows to show.
StatusOr<Sheet> CompareSheets(const ComparedSide& before, const ComparedSide& after, size_t limit,
                              const Budget& budget);

}  // namespace jfrview
