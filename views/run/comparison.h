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

// An amount, and the number of events that make it up.
struct Observation {
  void Add(const Observation& more) {
    amount += more.amount;
    events += more.events;
  }

  double amount = 0;
  double events = 0;
  double seconds = 1;
};

// Whether chance alone could well give so large a difference between the two rates.
bool IsWithinNoise(const Observation& before, const Observation& after);

}  // namespace jfrview
