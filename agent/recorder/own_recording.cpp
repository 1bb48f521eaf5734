#include "agent/recorder/own_recording.h"

#include <absl/strings/match.h>

#include "agent/disk/chunk_overhead.h"
#include "agent/jvm/biased_locks.h"
#include "agent/jvm/java_threads.h"
#include "agent/runtime/health.h"
#include "base/budget.h"
#include "base/file.h"
#include "base/units.h"

namespace jfrview {
namespace {

// Stopping deletes the recording's chunks, which may itself make the room that starts it again.
constexpr absl::Duration kShortestPause = absl::Seconds(5);
// Besides maxsize: the least room, the reserve, and the two chunks that JFR does not count yet.
constexpr uint64_t kRoomBesideRecording = 64 << 20;
// JFR starts a new one at 12 MB.
constexpr uint64_t kNearlyFullChunk = 8 << 20;
constexpr uint64_t kRoomForNewChunk = 2 << 20;
// However deep their stacks are, a dump of so many is within the budget.
constexpr uint64_t kFewThreads = 100;

Operation Starting() { return {Operation::Kind::kStart, CountThreads()}; }

}  // namespace

OwnRecording::OwnRecording(JvmContext& jvm, const AgentOptions& options, Keeper& keeper,
                           DiskGuard& disk, const std::string& java_home)
    : jvm_(jvm),
      options_(options),
      keeper_(keeper),
      disk_(disk),
      settings_(RecordingSettings::For(options.settings, java_home, jvm.env.version, jvm.hotspot)) {
}

void OwnRecording::Start() {
  if (runs()) return;
  failure_ = TryStart();
  if (!needs_maintenance()) disk_.Stop();
  jvm_.heap.CheckForOutOfMemory(failure_);
  if (failure_.ok()) {
    ClearProblem(Concern::kRecording);
  } else if (!absl::IsCancelled(failure_) &&
             !absl::StrContainsIgnoreCase(failure_.message(), "shutdown") &&
             !IsShuttingDown(jvm_.env)) {
    ReportProblem(Concern::kRecording,
                  fmt::format("no recording was started: {}", failure_.message()));
  }
}

uint64_t OwnRecording::FittingSize(uint64_t room) const {
  return std::min(options_.max_size,
                  std::max(room, kRoomBesideRecording + kRoomForNewChunk) - kRoomBesideRecording);
}

Status OwnRecording::CheckDiskRoomToStart() {
  ASSIGN_OR_RETURN(const std::string base, jvm_.recorder.RepositoryBase(options_.repository));
  ASSIGN_OR_RETURN(const uint64_t room, DiskRoomAt(base));
  max_size_ = FittingSize(room);
  if (room >= kDiskRoomToStart) {
    RETURN_IF_ERROR(CheckQuota(base, kLeastDiskRoom));
    const std::string repository = disk_.Check().directory;
    return CheckRoomForChunk(repository.starts_with(base) ? repository : base);
  }
  return DataError("the disk of {} is nearly full, with {} free of the {} needed", base,
                   FormatBytes(static_cast<int64_t>(room)), FormatBytes(kDiskRoomToStart));
}

Status OwnRecording::TryStart() {
  if (jvm_.hotspot.Flag<bool>("UseBiasedLocking") && CountThreads() <= kFewThreads &&
      jvm_.heap.CheckRoomToStart().ok())
    EndBiasOfMapBins(jvm_.env);
  // Before the recorder is touched, since even loading the recorder's classes takes heap.
  const Status heap = jvm_.heap.WatchForRoom([this] { return IsShuttingDown(jvm_.env); });
  if (!heap.ok()) return AwaitRoom(heap);
  phase_ = Phase::kNone;
  RETURN_IF_ERROR(jvm_.recorder.CheckAvailable());
  if (const Status disk = CheckDiskRoomToStart(); !disk.ok()) return AwaitRoom(disk);
  RETURN_IF_ERROR(jvm_.recorder.ReadSettings(settings_));
  Status launched;
  Cost cost{jvm_.hotspot.PauseOf([&] { launched = Launch(); })};
  // Nearly all of its time goes into loading classes, which stops no other thread.
  if (!jvm_.hotspot.TimeAtSafepoints()) cost.pause /= 10;
  jvm_.governor.Charge(Starting(), cost, Uptime());
  RETURN_IF_ERROR(launched);
  phase_ = Phase::kRunning;
  next_pruning_ = absl::ZeroDuration();
  disk_.Start();
  disk_.Check();
  return OkStatus();
}

Status OwnRecording::Launch() {
  FlightRecorder& recorder = jvm_.recorder;
  RETURN_IF_ERROR(recorder.EndRecording(false));
  const int depth = options_.stack_depth != 0 ? options_.stack_depth : settings_.stack_depth;
  ASSIGN_OR_RETURN(const bool is_first, recorder.Initialize(options_.repository, depth));
  if (!std::exchange(configured_, true) && !is_first &&
      (!options_.repository.empty() || options_.stack_depth != 0)) {
    ReportProblem(Concern::kOptions,
                  "the options repository and stackdepth are ignored: they apply to the whole JVM, "
                  "and its flight recorder is already running");
  }
  // Without it there is a recording all the same, and triage says what it could not check.
  jvm_.deadlock_event.Declare().IgnoreError();
  RETURN_IF_ERROR(recorder.OpenRepository(
      [&](const std::string& path) { return keeper_.MakeRepository(path); }));
  // So that PreventRotationLoop finds the class loaded.
  recorder.MaxChunkSize();
  return recorder.StartRecording(
      {options_.max_age, max_size_, keeper_.KeptPath(), CountThreads() <= kFewThreads});
}

Status OwnRecording::AwaitRoom(const Status& cause) {
  if (!needs_maintenance()) disk_.Start();
  phase_ = Phase::kAwaitingRoom;
  looks_with_room_ = 0;
  next_attempt_ = Uptime() + kShortestPause;
  return DataError("{}. The agent will start recording once that changes", cause.message());
}

bool OwnRecording::StartIfRoom() {
  // A heap that has room only now and then has none.
  constexpr int kLooksWithRoom = 3;
  next_attempt_ = Uptime() + absl::Seconds(1);
  looks_with_room_ = jvm_.heap.CheckRoomToStart().ok() ? looks_with_room_ + 1 : 0;
  if (looks_with_room_ < kLooksWithRoom ||
      jvm_.governor.Wait(Starting(), Uptime()) != absl::ZeroDuration() ||
      (jvm_.recorder.CheckAvailable().ok() && !CheckDiskRoomToStart().ok()))
    return false;
  Start();
  return true;
}

bool OwnRecording::Maintain() {
  const DiskGuard::Reading disk = disk_.Check();
  if (phase_ == Phase::kAwaitingRoom) return Uptime() >= next_attempt_ && StartIfRoom();
  const bool has_changed = std::exchange(last_change_, disk.changed) != disk.changed;
  if (has_changed) PreventRotationLoop(disk.directory);
  const bool heap_is_full = jvm_.heap.IsFull();
  // A JFR.dump with no file name has gone there, and JFR would write to the file again.
  if (!heap_is_full && keeper_.KeptFileHasData() && !IsShuttingDown(jvm_.env) &&
      jvm_.recorder.GetRecordingStatus().value_or(FlightRecorder::RecordingStatus()).own_runs)
    jvm_.recorder.SetKeptPath(keeper_.KeptPath()).IgnoreError();
  if (!disk.room || Uptime() < next_attempt_) return has_changed;
  const uint64_t fits = FittingSize(*disk.room);
  if (fits > max_size_ && (fits > 2 * max_size_ || fits == options_.max_size) && !heap_is_full) {
    max_size_ = fits;
    jvm_.recorder.SetMaxSize(fits).IgnoreError();
  }
  return StopIfInDanger(disk) || has_changed;
}

// A chunk that begins with more than maxchunksize is closed at once, and so is the next.
void OwnRecording::PreventRotationLoop(const std::string& repository) {
  constexpr uint64_t kUsualChunk = 12 << 20;
  FlightRecorder& recorder = jvm_.recorder;
  if (!recorder.DumpsThreadsWithChunks()) return;
  std::vector<ChunkLocation> chunks =
      OpenRepository({&repository, 1}, Budget()).value_or(Recording()).chunks;
  std::erase_if(chunks, [](const ChunkLocation& chunk) { return !chunk.header.finished; });
  const uint64_t limit = recorder.MaxChunkSize();
  if (chunks.empty() || limit == 0 || chunks.back().header.size < limit / 2) return;
  const uint64_t dump =
      MeasureOverhead(chunks.back()).value_or(ChunkOverhead()).largest_thread_dump;
  const uint64_t raised = 2 * dump + std::min(limit, kUsualChunk);
  // Well short of the limit, each chunk would still be closed after a few events.
  if (dump < limit / 4 * 3 || !recorder.SetMaxChunkSize(raised).ok()) return;
  ReportProblem(
      Concern::kRotationLoop,
      fmt::format("each chunk begins with a thread dump of {}, which sets off a rotation loop, so "
                  "the agent has raised JFR's maxchunksize to {}",
                  FormatBytes(static_cast<int64_t>(dump)),
                  FormatBytes(static_cast<int64_t>(raised))));
}

bool OwnRecording::StopIfInDanger(const DiskGuard::Reading& disk) {
  const uint64_t room = *disk.room;
  // A full disk is a danger at once, and anything else when JFR is about to start a chunk.
  const bool is_full = room < kLeastDiskRoom;
  Status danger = is_full || disk.chunk_size > kNearlyFullChunk ? CheckRoomForChunk(disk.directory)
                                                                : OkStatus();
  if (is_full && danger.ok()) danger = CheckQuota(disk.directory, kLeastDiskRoom);
  const uint64_t earlier = std::exchange(room_before_, danger.ok() ? UINT64_MAX : room);
  if (danger.ok()) return false;
  next_attempt_ = Uptime() + absl::Seconds(1);
  const StatusOr<FlightRecorder::RecordingStatus> recordings = jvm_.recorder.GetRecordingStatus();
  if (!recordings.ok()) return false;
  if (!recordings->own_runs) return true;
  // If other recordings go on, stopping this one itself starts a chunk, which has no reserve. So
  // the room must outlast another second like the last one.
  const uint64_t lost = earlier - std::min(earlier, room);
  if (recordings->others_run &&
      (!is_full || room - std::min(room, lost) < kRoomForNewChunk || DescriptorsAreShort()))
    return false;
  Status ended;
  jvm_.governor.Charge(
      Starting(), {jvm_.hotspot.PauseOf([&] { ended = jvm_.recorder.EndRecording(!is_full); })},
      Uptime());
  if (!ended.ok()) return false;
  disk_.Check();
  failure_ = AwaitRoom(danger);
  ReportProblem(Concern::kRecording,
                fmt::format("the recording is stopped: {}", failure_.message()));
  return true;
}

void OwnRecording::Update(const FlightRecorder::RepositoryStatus& status) {
  // The look may have followed a rotation.
  disk_.Check();
  // JFR's hook stops all recordings, and what they hold is then to be saved.
  if (!configured_ || IsShuttingDown(jvm_.env)) return;
  if (runs() && !status.recordings.own_runs) {
    phase_ = Phase::kNone;
    disk_.Stop();
  }
  jvm_.recorder.YieldTo(status.recordings).IgnoreError();
  if (auto disposable = jvm_.recorder.TakeOverCleanUp(); disposable.ok()) {
    // While it waits for room, it may have kept its chunks.
    keeper_.Update({needs_maintenance(), status.recordings.others_run, status.directories,
                    *std::move(disposable)});
  }
  if (!runs() || Uptime() < next_pruning_) return;
  next_pruning_ = Uptime() + absl::Hours(1);
  keeper_.Prune();
}

}  // namespace jfrview
