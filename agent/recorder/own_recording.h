// The agent's own recording: starting it where there is room, pausing it while JFR could not write,
// and keeping JFR from closing chunks without end.
#pragma once

#include <string>

#include "agent/disk/disk_guard.h"
#include "agent/disk/keeper.h"
#include "agent/recorder/jvm_context.h"
#include "protocol/agent_options.h"

namespace jfrview {

// Only the recorder thread uses it.
class OwnRecording {
 public:
  // Borrows the first four.
  OwnRecording(JvmContext& jvm, const AgentOptions& options, Keeper& keeper, DiskGuard& disk,
               const std::string& java_home);
  ~OwnRecording() { disk_.Stop(); }

  // Does nothing if it runs. If the heap or the disk has too little room, Maintain starts it later.
  void Start();

  // To be called several times a second. True if recordings may have started or stopped.
  bool Maintain();

  // After each look at the recorder.
  void Update(const FlightRecorder::RepositoryStatus& status);

  bool needs_maintenance() const { return phase_ != Phase::kNone; }
  bool runs() const { return phase_ == Phase::kRunning; }

  // Why it does not run, although it was asked for.
  const Status& failure() const { return failure_; }

  // Less than the option, if the disk is small.
  uint64_t max_size() const { return max_size_; }

 private:
  enum class Phase : uint8_t { kNone, kRunning, kAwaitingRoom };

  Status TryStart();
  Status Launch();
  Status AwaitRoom(const Status& cause);
  bool StartIfRoom();
  Status CheckDiskRoomToStart();
  bool StopIfInDanger(const DiskGuard::Reading& disk);
  void PreventRotationLoop(const std::string& repository);
  uint64_t FittingSize(uint64_t room) const;

  JvmContext& jvm_;
  const AgentOptions& options_;
  Keeper& keeper_;
  DiskGuard& disk_;
  const RecordingSettings settings_;
  Phase phase_ = Phase::kNone;
  Status failure_;
  bool configured_ = false;
  uint64_t max_size_ = 0;
  // On the disk at the last look, if that found a danger too.
  uint64_t room_before_ = UINT64_MAX;
  // Of the repository's directory.
  absl::Time last_change_;
  // In a row.
  int looks_with_room_ = 0;
  // By Uptime().
  absl::Duration next_attempt_;
  absl::Duration next_pruning_;
};

}  // namespace jfrview
