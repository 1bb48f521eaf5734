#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/lists.h"

namespace jfrview {

// What could not be read in one chunk. Reading goes on around it.
struct Damage {
  void Add(const Damage& more) {
    AddAll(losses, more.losses);
    short_events += more.short_events;
    oversized_events += more.oversized_events;
    unresolved_constants += more.unresolved_constants;
  }

  // Each says what is lost, and where in the chunk.
  std::vector<std::string> losses;
  // Events that are shorter than their type.
  uint64_t short_events = 0;
  // Events that were too large to print.
  uint64_t oversized_events = 0;
  // Lookups of keys that the chunk uses but does not define. Healthy files have a few.
  uint64_t unresolved_constants = 0;
};

}  // namespace jfrview
