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
// JFR starts a new one at 12 MB.
constexpr uint64_t kNearlyFullChunk = 8 << 20;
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

uint64_t OwnRecording::FittingSize(uint64_t room) const {
  return std::min(options_.max_size,
                  std::max(room, kRoomBesideRecording + kRoomForNewChunk) - kRoomBesideRecording);
}

Status OwnRecording::CheckRoomToStart(FlightRecorder& recorder) {
  ASSIGN_OR_RETURN(const std::string base, recorder.RepositoryBase(options_.repository));
  ASSIGN_OR_RETURN(const uint64_t room, DiskRoomAt(base));
  max_size_ = FittingSize(room);
  if (room >= kDiskRoomToStart)
    return CheckRoomForChunk(reserve_.directory().starts_with(base) ? reserve_.directory() : base);
  return DataError("the disk of {} is nearly full, with {} free of the {} needed", base,
                   FormatBytes(static_cast<int64_t>(room)), FormatBytes(kDiskRoomToStart));
}

Status OwnRecording::TryStart(FlightRecorder& recorder) {
  if (Status room = CheckRoomToStart(recorder); !room.ok()) return AwaitRoom(room);
  phase_ = Phase::kNone;
  if (configured_) RETURN_IF_ERROR(recorder.EndRecording(false));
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

Status OwnRecording::AwaitRoom(const Status& cause) {
  phase_ = Phase::kAwaitingRoom;
  next_attempt_ = Uptime() + kShortestPause;
  return DataError("{}. The agent records once that changes", cause.message());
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
    next_attempt_ = Uptime() + absl::Seconds(2);
    if (recorder.IsHeapFull() || !CheckRoomToStart(recorder).ok()) return false;
    Start(recorder);
    return true;
  }
  if (!room) return false;
  const uint64_t fits = FittingSize(*room);
  if (fits > max_size_ && (fits > 2 * max_size_ || fits == options_.max_size) &&
      !recorder.IsHeapFull()) {
    max_size_ = fits;
    recorder.SetMaxSize(fits).IgnoreError();
  }
  return StopIfInDanger(recorder, *room);
}

bool OwnRecording::StopIfInDanger(FlightRecorder& recorder, uint64_t room) {
  // A full disk is a danger at once, and anything else when JFR is about to start a chunk.
  const bool is_full = room < kLeastDiskRoom;
  const Status danger = is_full || reserve_.chunk_size() > kNearlyFullChunk
                            ? CheckRoomForChunk(reserve_.directory())
                            : OkStatus();
  if (danger.ok()) return false;
  next_attempt_ = Uptime() + absl::Seconds(1);
  const StatusOr<FlightRecorder::Census> census = recorder.TakeCensus();
  if (!census.ok()) return false;
  if (!census->own_runs) return true;
  // If other recordings go on, stopping this one itself starts a chunk.
  if (census->others_run && (!is_full || room < kRoomForNewChunk || DescriptorsAreShort()))
    return false;
  if (!recorder.EndRecording(!is_full).ok()) return false;
  reserve_.Refresh();
  failure_ = AwaitRoom(danger);
  ReportProblem(Concern::kRecording,
                fmt::format("the recording is stopped: {}", failure_.message()));
  return true;
}

void OwnRecording::Notice(const FlightRecorder::Survey& survey) {
  const std::vector<std::string>& directories = survey.directories;
  // The look may have closed a chunk.
  if (needs_guard()) reserve_.Refresh();
  if (phase_ == Phase::kRunning && !survey.census.own_runs) {
    phase_ = Phase::kNone;
    reserve_ = ChunkReserve();
  }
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
