// When the agent would like to close a chunk; the governor has the last word. On JDK 8 and 11 only
// closed chunks can be read, and a JVM that has fallen sick cannot close one.
#pragma once

#include <algorithm>

#include <absl/time/time.h>

#include "protocol/agent_options.h"

namespace jfrview {

// Times are by Uptime().
class RotationSchedule {
 public:
  RotationSchedule(const AgentOptions& options, bool can_flush, absl::Duration now);

  // Infinite if never.
  absl::Duration due() const { return due_; }
  absl::Duration period() const { return period_; }

  bool AllowsRequest(absl::Duration now) const {
    return now - last_requested_ >= kShortestRotationPeriod;
  }

  // Triage may be asked every few seconds, and must leave some of the budget for others.
  bool TakeInspection(absl::Duration now) {
    if (now - last_inspected_ < absl::Seconds(15)) return false;
    last_inspected_ = now;
    return true;
  }

  // `sustainable` is the shortest period that the budget can keep up.
  void Rotated(absl::Duration now, bool on_request, absl::Duration sustainable);

  void PostponeTo(absl::Duration time) { due_ = std::max(due_, time); }

 private:
  const bool adapts_;
  absl::Duration period_;
  absl::Duration due_;
  absl::Duration last_inspected_ = -absl::InfiniteDuration();
  absl::Duration last_requested_ = -absl::InfiniteDuration();
};

}  // namespace jfrview
