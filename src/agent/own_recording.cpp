#include "agent/own_recording.h"

#include <absl/strings/match.h>

#include "agent/health.h"
#include "base/budget.h"
#include "base/file.h"
#include "views/value_format.h"

namespace jfrview {
namespace {

// Stopping deletes the recording's chunks, which may itself make the room that starts it again.
constexpr absl::Duration kShortestPause = absl::Seconds(5);
// Besides maxsize: the least room, the reserve, and the two chunks that JFR does not count yet.
constexpr uint64_t kRoomBesideRecording = 64 << 20;
constexpr uint64_t kRoomForNewChunk = 2 << 20;

}  // namespace

void OwnRecording::Start(FlightRecorder& recorder) {
  failure_ = TryStart(recorder);
  if (failure_.ok()) {
    ClearProblem(Concern::kRecording);
  } else if (!absl::StrContainsIgnoreCase(failure_.message(), "shutdown") &&
             !recorder.IsShuttingDown()) {
    ReportProblem(Concern::kRecording,
                  fmt::format("no recording was started: {}", failure_.message()));
  }
}

Status OwnRecording::TryStart(FlightRecorder& recorder) {
  phase_ = Phase::kNone;
  RETURN_IF_ERROR(recorder.availability());
  ASSIGN_OR_RETURN(base_, recorder.RepositoryBase(options_.repository));
  ASSIGN_OR_RETURN(const uint64_t room, DiskRoomAt(base_));
  if (room < kDiskRoomToStart) return AwaitRoom(room);
  const uint64_t fits =
      std::max(room, kRoomBesideRecording + kRoomForNewChunk) - kRoomBesideRecording;
  max_size_ = std::min(options_.max_size, fits);

  if (!std::exchange(configured_, true)) {
    owns_repository_ = !recorder.HasRepository();
    RETURN_IF_ERROR(recorder.Configure(options_));
  }
  AgentOptions fitted = options_;
  fitted.max_size = max_size_;
  RETURN_IF_ERROR(recorder.StartRecording(fitted, KeptPath()));
  owns_repository_ = owns_repository_ && !recorder.PreservesRepository();
  phase_ = Phase::kRunning;
  reserve_.ExpectChunk();
  reserve_.Refresh();
  return OkStatus();
}

Status OwnRecording::AwaitRoom(uint64_t room) {
  phase_ = Phase::kAwaitingRoom;
  next_attempt_ = Uptime() + kShortestPause;
  return DataError(
      "the disk of {} is nearly full, with {} free. The agent records once there are {}", base_,
      FormatBytes(static_cast<int64_t>(room)), FormatBytes(kDiskRoomToStart));
}

std::string OwnRecording::KeptPath() {
  // Only this thread sets the path.
  if (options_.keep.empty() || !kept_.path.empty()) return kept_.path;
  StatusOr<KeptFile> kept = ClaimKeptFile(options_.keep);
  if (!kept.ok()) {
    ReportProblem(Concern::kKeep,
                  fmt::format("the option keep is ignored: {}", kept.status().message()));
    return "";
  }
  PruneKeptFiles(options_.keep, options_.retained);
  const std::lock_guard lock(kept_mutex_);
  kept_ = *std::move(kept);
  return kept_.path;
}

bool OwnRecording::Guard(FlightRecorder& recorder) {
  const std::optional<uint64_t> room = reserve_.Refresh();
  if (Uptime() < next_attempt_) return false;
  if (phase_ == Phase::kAwaitingRoom) {
    if (DiskRoomAt(base_).value_or(0) < kDiskRoomToStart || recorder.IsHeapFull()) return false;
    Start(recorder);
    return true;
  }
  if (!room || *room >= kLeastDiskRoom) return false;
  // If other recordings go on, stopping this one starts a chunk, for which there must be room.
  const StatusOr<bool> closed = recorder.CloseRecording(*room < kRoomForNewChunk);
  if (absl::IsNotFound(closed.status())) phase_ = Phase::kNone;
  if (!closed.value_or(false)) {
    next_attempt_ = Uptime() + absl::Seconds(1);
    return false;
  }
  reserve_.Refresh();
  failure_ = AwaitRoom(*room);
  ReportProblem(Concern::kRecording,
                fmt::format("the recording is stopped: {}", failure_.message()));
  return true;
}

void OwnRecording::NoticeRepository(const std::vector<std::string>& directories) {
  // The look may have closed a chunk.
  if (needs_guard()) reserve_.Refresh();
  if (!owns_repository_ || directories.empty() || directories.front() == claimed_) return;
  // One that the user has moved it to is not the agent's to delete.
  if (!claimed_.empty() && DirectoryOf(directories.front()) != DirectoryOf(claimed_)) return;
  claimed_ = directories.front();
  claim_ = ClaimRepository(claimed_);
  PruneRepositories(DirectoryOf(claimed_), options_.retained);
}

void OwnRecording::LetGo() {
  std::unique_lock lock(kept_mutex_);
  if (!kept_.lock) return;
  kept_.lock = UniqueFd();
  lock.unlock();
  PruneKeptFiles(options_.keep, options_.retained);
}

}  // namespace jfrview
