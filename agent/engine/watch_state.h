#pragma once

#include <cstdint>
#include <string>

#include <absl/time/time.h>

#include "base/status.h"

namespace jfrview {

// What the watcher tells the engine, so that no request need look into the store for it.
struct WatchState {
  // The service's, in the store. Empty while there is none.
  std::string folder;
  // Totals.
  int64_t screenings = 0;
  int64_t incidents = 0;
  int64_t minutes = 0;
  absl::Duration cpu_time;
  // Of the last attempts.
  Status incident_failure;
  Status history_failure;
};

}  // namespace jfrview
