#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/time/time.h>

#include "base/option_table.h"
#include "query/code/own_code.h"

namespace jfrview {

// Each rotation costs a few safepoints, and pushes about 200 kB of history out of a recording.
inline constexpr absl::Duration kShortestRotationPeriod = absl::Seconds(10);

// The value of `settings` for those that are made for triage.
inline constexpr std::string_view kOwnSettings = "jfrview";

// docs/options.md describes each. For limits, zero is none.
struct AgentOptions {
  std::string settings{kOwnSettings};
  absl::Duration max_age = absl::Hours(1);
  uint64_t max_size = 250 << 20;
  std::string repository;
  int stack_depth = 0;
  bool record = true;
  bool may_rotate = true;
  bool precise = true;
  // Unless it is set, the agent chooses.
  std::optional<absl::Duration> rotation_period;
  std::string views;
  std::string keep;
  int retained = 3;
  // Unless it is set, the agent infers it.
  std::string service;
  bool has_store = true;
  // Empty for the default one.
  std::string store;
  uint64_t store_size = 256 << 20;
  bool captures_incidents = true;
  // Zero keeps none.
  absl::Duration history = absl::Hours(7 * 24);
  uint64_t memory = 128 << 20;
  absl::Duration timeout = absl::Seconds(30);
  std::string log;
  absl::Duration sample_period = absl::Seconds(1);
  // Unless it is set, the agent infers it.
  std::optional<OwnCode> app;
};

struct ParsedAgentOptions {
  // A bad option keeps its default; the others count.
  AgentOptions options;
  std::vector<std::string> problems;
};

std::vector<Option<AgentOptions>> AgentOptionTable();

// `text` is key=value,key=value.
ParsedAgentOptions ParseAgentOptions(std::string_view text, bool maybe_from_jcmd = true);

}  // namespace jfrview
