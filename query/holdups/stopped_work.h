// Pools that had work all the time, and now do nothing.
#pragma once

#include "query/holdups/wait_history.h"

namespace jfrview {

struct StoppedWork {
  std::string_view pool;
  // Where its threads mostly were.
  const Approach* approach = nullptr;
  // Seconds of the history.
  int began = 0;
  int stopped = 0;
  // Its one thread has ended, though it waited for work as a service's do, and others go on.
  // Several that end together were most likely told to.
  bool has_died = false;
};

// Those that are still stopped when the history ends.
std::vector<StoppedWork> FindStoppedWork(const AllWaits& history);

}  // namespace jfrview
