// What must go from a store so that it keeps to its limits. docs/store.md has them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "store/retention.h"

namespace jfrview {

// What all services of a user may have in a temporary directory.
uint64_t SharedBudgetOf(const std::string& temporary);

struct StoreLimits {
  uint64_t of_service = 0;
  // Only the default store has it.
  std::optional<uint64_t> of_all;
  absl::Duration history;
};

// What must go if `coming` is added, which may be among it or replace a file.
std::vector<DeadRecording> FindExcess(const std::string& root, const std::string& service,
                                      const StoreLimits& limits,
                                      std::span<const DeadRecording> coming);

}  // namespace jfrview
