// The agent's own recording: starting it, pausing it while JFR could not write, and capping
// what it leaves behind.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "agent/disk_room.h"
#include "agent/flight_recorder.h"
#include "agent/leftovers.h"
#include "protocol/agent_options.h"

namespace jfrview {

// Only the agent's Java thread uses it, apart from LetGo.
class OwnRecording {
 public:
  explicit OwnRecording(const AgentOptions& options) : options_(options) {}

  // If the disk has too little room, Guard starts it later.
  void Start(FlightRecorder& recorder);

  // To be called several times a second. True if it has stopped or started the recording.
  bool Guard(FlightRecorder& recorder);

  // After each look at the recorder.
  void Notice(const FlightRecorder::Survey& survey);

  // At exit, once the shutdown hooks have written the kept file, so that it counts among the
  // others.
  void LetGo();

  bool needs_guard() const { return phase_ != Phase::kNone; }

  // Why it does not run, although it was asked for.
  const Status& failure() const { return failure_; }

  // Less than the option, if the disk is small.
  uint64_t max_size() const { return max_size_; }

 private:
  enum class Phase : uint8_t { kNone, kRunning, kAwaitingRoom };

  Status TryStart(FlightRecorder& recorder);
  Status AwaitRoom(const Status& cause);
  Status CheckRoomToStart(FlightRecorder& recorder);
  bool StopIfInDanger(FlightRecorder& recorder, uint64_t room);
  uint64_t FittingSize(uint64_t room) const;
  std::string KeptPath();

  const AgentOptions& options_;
  Phase phase_ = Phase::kNone;
  Status failure_;
  bool configured_ = false;
  uint64_t max_size_ = 0;
  ChunkReserve reserve_;
  // By Uptime().
  absl::Duration next_attempt_;
  // The agent's recording made the repository, and no other was there first.
  bool owns_repository_ = false;
  std::string claimed_;
  UniqueFd claim_;
  std::mutex kept_mutex_;
  KeptFile kept_;
};

}  // namespace jfrview
