// Tells the waits that are a fault from those that are part of a service's life. docs/triage.md
// gives the rules.
#pragma once

#include "query/holdups/wait_history.h"

namespace jfrview {

// In seconds. A thread that has waited for so long is stuck.
inline constexpr int kStuckAfter = 10;

// A time in which too many threads were in a wait, or were in it for too long.
struct Excess {
  const WaitKey* key = nullptr;
  const WaitHistory* wait = nullptr;
  // Seconds of the history.
  int first = 0;
  int end = 0;
  bool is_ongoing = false;
  // It is worth knowing, but no warning.
  bool is_minor = false;
  // On average, then and before.
  double threads = 0;
  std::optional<double> usual_threads;
};

// Those that go on first, and then the largest.
StatusOr<std::vector<Excess>> FindExcesses(const AllWaits& history, const Budget& budget);

// Whether threads used so much CPU all through those seconds that they had work to do.
bool WasWorking(std::span<const double> cpu);

}  // namespace jfrview
