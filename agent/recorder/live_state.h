#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "agent/jvm/governor.h"
#include "base/status.h"
#include "parser/recording/freshness.h"
#include "protocol/facts.h"

namespace jfrview {

// What is known of the JVM's recordings at the time of a request.
struct LiveState {
  Delay delay = Delay::kStarting;
  // For kNoAnswer: what the JVM threw, if anything. For kNoRoomForChunk and kOverBudget: the cause.
  Status failure;
  // Why the agent has no recording of its own, if it was to have one.
  Status start_failure;
  // The current one, and all that may have chunks.
  std::string repository;
  std::vector<std::string> directories;
  std::optional<absl::TimeZone> zone;
  // Sentences on what the request wanted and did not get.
  std::vector<std::string> withheld;
  std::vector<Fact> facts;
  // Null until the recorder thread runs.
  std::shared_ptr<const std::vector<Fact>> properties;

  // Only for `status`.
  Spending spending;
  bool own_recording_runs = false;
  bool own_recording_is_wanted = false;
  bool heap_is_full = false;
  uint64_t max_size = 0;
  uint64_t wanted_max_size = 0;
  absl::Duration rotation_period = absl::InfiniteDuration();
};

}  // namespace jfrview
