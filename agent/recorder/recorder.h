#pragma once

#include <optional>

#include <absl/time/time.h>

#include "agent/recorder/live_state.h"
#include "parser/recording/preparation.h"

namespace jfrview {

// What the recorder thread drives. It lives on that thread alone, and any of the first four calls
// can block for good in a sick JVM.
class Recorder {
 public:
  virtual ~Recorder() = default;

  // Starts the agent's recording, unless that runs.
  virtual void StartRecording() = 0;
  // Brings state() up to date. With a `preparation`, it first makes the newest events readable.
  virtual void Refresh(std::optional<Preparation> preparation) = 0;
  // Looks after the agent's recording. It comes before any request that is waiting.
  virtual void Maintain() = 0;
  // Rotates, or checks for deadlocks, if that is due. It comes after the request, whose rotation
  // makes the timer's needless.
  virtual void RunTimers() = 0;

  // By Uptime(): when the last two must be called again.
  virtual absl::Duration next_due() const = 0;
  virtual const LiveState& state() const = 0;
};

}  // namespace jfrview
