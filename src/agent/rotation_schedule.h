// When the agent closes a chunk. On JDK 8 and 11 only closed chunks can be read, and a JVM that has
// fallen sick cannot close one. docs/safety.md has the costs behind these numbers.
#pragma once

#include <absl/time/time.h>

#include "protocol/agent_options.h"

namespace jfrview {

// Times are by Uptime().
class RotationSchedule {
 public:
  RotationSchedule(const AgentOptions& options, bool can_flush, absl::Duration now);

  // Infinite if never.
  absl::Duration due() const { return last_ + period_; }
  absl::Duration period() const { return period_; }

  bool AllowsRequest(absl::Duration now) const {
    return now - last_requested_ >= kShortestRotationPeriod;
  }

  // Triage may be asked every few seconds, and a thread dump stops all threads.
  bool TakeInspection(absl::Duration now) {
    if (now - last_inspected_ < absl::Seconds(30)) return false;
    last_inspected_ = now;
    return true;
  }

  // Also for one that was due but could not be made, which takes no time.
  void Rotated(absl::Duration started, absl::Duration ended, bool on_request);

 private:
  const bool adapts_;
  absl::Duration period_;
  absl::Duration last_;
  absl::Duration last_inspected_ = -absl::InfiniteDuration();
  absl::Duration last_requested_ = -absl::InfiniteDuration();
};

}  // namespace jfrview
