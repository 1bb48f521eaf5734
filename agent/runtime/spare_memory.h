// How much memory a request can take without getting the JVM killed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/budget.h"

namespace jfrview {

// The least that this process's cgroups, of version 1 or 2, and the machine have to spare. File
// caches count as spare. `root` is put before /proc and /sys.
std::optional<uint64_t> SpareMemory(const std::string& root = "");

// Sets the memory limit: `option`, where 0 is none, or half of what is spare if that is less.
void LimitMemory(uint64_t option, Budget::Limits& limits);

}  // namespace jfrview
