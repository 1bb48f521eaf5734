#include "agent/recorder_thread.h"

#include <algorithm>

#include <absl/time/clock.h>

#include "agent/health.h"
#include "agent/threads.h"
#include "base/budget.h"
#include "base/lists.h"
#include "parser/repository_search.h"

namespace jfrview {
namespace {

using Freshness = LiveState::Freshness;

constexpr absl::Duration kStartPatience = absl::Seconds(5);
// A start that has taken this long is stuck, and no request waits for it any more.
constexpr absl::Duration kLongestStart = absl::Seconds(15);
// A flush takes under 5 ms and a rotation under 100 ms, in a JVM that is well.
constexpr absl::Duration kRefreshPatience = absl::Milliseconds(750);
constexpr absl::Duration kGuardPeriod = absl::Milliseconds(250);

void AddNew(std::vector<std::string>& known, const std::vector<std::string>& found) {
  for (const std::string& directory : found) AddIfNew(known, directory);
}

}  // namespace

void RecorderThread::Start() {
  {
    const std::lock_guard lock(mutex_);
    start_deadline_ = Uptime() + kLongestStart;
  }
  const Status started = StartThread("jfrview-java", ThreadKind::kJava, [this] { Run(); });
  if (!started.ok()) FinishStart(started);
}

void RecorderThread::Stop() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
  lock.unlock();
  // Either can block: on a file system, or on a full pipe.
  RunWithDeadline("jfrview-exit", absl::Seconds(1), [this] {
    EndReports();
    own_.LetGo();
  });
}

bool RecorderThread::IsStopping() {
  const std::lock_guard lock(mutex_);
  return stopping_;
}

void RecorderThread::Run() {
  char name[] = "jfrview";
  JavaVMAttachArgs arguments{JNI_VERSION_1_8, name, nullptr};
  JNIEnv* jni = nullptr;
  if (vm_->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&jni), &arguments) != JNI_OK) {
    FinishStart(absl::UnavailableError("the JVM refused the agent's thread"));
    return;
  }
  const bool ended_well = Guarded([&] {
    FlightRecorder recorder(jni, jvmti_, java_version_);
    if (!recorder.availability().ok()) return FinishStart(recorder.availability());
    RotationSchedule schedule(options_, recorder.can_flush(), Uptime());
    StartOwnRecording(recorder, schedule, options_.record);
    Serve(recorder, schedule);
  });
  if (!ended_well) FinishStart(absl::InternalError("the agent's Java thread failed"));
  vm_->DetachCurrentThread();
}

void RecorderThread::StartOwnRecording(FlightRecorder& recorder, RotationSchedule& schedule,
                                       bool wanted) {
  if (wanted && !IsStopping() && !recorder.IsShuttingDown() &&
      !recorder.TakeCensus().value_or(FlightRecorder::Census()).own_runs)
    own_.Start(recorder);
  // So that the directory is known even if the JVM is sick by the first request.
  if (!IsStopping()) Update(recorder, schedule, std::nullopt, false);
  EndStartUp();
  const std::lock_guard lock(mutex_);
  serving_ = true;
  starting_ = false;
  changed_.notify_all();
}

// There is no recorder to serve requests with.
void RecorderThread::FinishStart(const Status& status) {
  if (!IsStopping())
    ReportProblem(Concern::kRecording,
                  fmt::format("no recording was started: {}", status.message()));
  EndStartUp();
  const std::lock_guard lock(mutex_);
  starting_ = serving_ = false;
  state_.start_failure = status;
  changed_.notify_all();
}

void RecorderThread::Serve(FlightRecorder& recorder, RotationSchedule& schedule) {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const absl::Duration pause =
        std::min(schedule.due() - Uptime(), own_.needs_guard() ? kGuardPeriod : absl::Hours(24));
    changed_.wait_for(lock, absl::ToChronoNanoseconds(pause),
                      [this] { return stopping_ || starting_ || asked_ != answered_; });
    if (stopping_) break;
    const bool start = starting_;
    const uint64_t asked = asked_;
    const bool on_request = asked_ != answered_;
    const std::optional<Preparation> preparation = std::exchange(wanted_, std::nullopt);
    lock.unlock();
    if (start) StartOwnRecording(recorder, schedule, true);
    const bool went_well = Guarded([&] {
      if (own_.needs_guard() && own_.Guard(recorder))
        Update(recorder, schedule, std::nullopt, false);
      if (Uptime() >= schedule.due())
        Update(recorder, schedule, preparation.value_or(Preparation()), false);
      else if (on_request)
        Update(recorder, schedule, preparation, true);
    });
    // A rotation that is still due would be tried again at once.
    if (!went_well) absl::SleepFor(kGuardPeriod);
    lock.lock();
    if (!on_request) continue;
    answered_ = asked;
    asked_at_ = Uptime();
    changed_.notify_all();
  }
}

Freshness RecorderThread::ObstacleToRotation(const RotationSchedule& schedule, bool on_request,
                                             Status& cause) {
  if (!options_.may_rotate) return Freshness::kRotationForbidden;
  if (on_request && !schedule.AllowsRequest(Uptime())) return Freshness::kRotatedRecently;
  // Only this thread writes it.
  if (!state_.repository.empty()) cause = CheckRoomForChunk(state_.repository);
  return cause.ok() ? Freshness::kFresh : Freshness::kNoRoomForChunk;
}

void RecorderThread::Update(FlightRecorder& recorder, RotationSchedule& schedule,
                            std::optional<Preparation> preparation, bool on_request) {
  const absl::Duration started = Uptime();
  const bool heap_is_full = recorder.IsHeapFull();
  Status no_room;
  const Freshness obstacle =
      heap_is_full ? Freshness::kHeapFull : ObstacleToRotation(schedule, on_request, no_room);
  if (preparation && preparation->inspect && obstacle == Freshness::kFresh &&
      schedule.TakeInspection(started))
    preparation->close_chunk = preparation->emit_old_objects = true;
  StatusOr<FlightRecorder::Survey> survey = FlightRecorder::Survey();
  if (!heap_is_full) {
    survey = recorder.Look(preparation, obstacle == Freshness::kFresh);
  } else if (preparation) {
    recorder.FlushWithoutHeap();
  }
  // A failed rotation may have cost its safepoints all the same.
  if (preparation && (!survey.ok() || survey->rotated || !on_request))
    schedule.Rotated(started, Uptime(), on_request);
  if (survey.ok()) own_.Notice(*survey);

  const std::lock_guard lock(mutex_);
  state_.failure = survey.ok() ? no_room : survey.status();
  state_.own_recording_is_wanted = options_.record;
  state_.start_failure = own_.failure();
  state_.heap_is_full = heap_is_full;
  state_.max_size = own_.max_size();
  state_.wanted_max_size = options_.max_size;
  state_.rotation_period = schedule.period();
  if (!survey.ok()) {
    state_.freshness = Freshness::kNoAnswer;
  } else if (heap_is_full) {
    state_.freshness = recorder.can_flush() ? Freshness::kFresh : obstacle;
  } else {
    state_.freshness = !survey->writing ? Freshness::kNotWriting
                                        : (recorder.can_flush() ? Freshness::kFresh : obstacle);
    state_.own_recording_runs = survey->census.own_runs;
    if (!survey->directories.empty()) state_.repository = survey->directories.front();
    AddNew(state_.directories, survey->directories);
    if (survey->zone) state_.zone = survey->zone;
  }
}

void RecorderThread::RequestRecording() {
  const std::lock_guard lock(mutex_);
  if (!serving_) return;
  starting_ = true;
  start_deadline_ = Uptime() + kLongestStart;
  changed_.notify_all();
}

LiveState RecorderThread::Refresh(std::optional<Preparation> preparation) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock,
                    absl::ToChronoNanoseconds(std::min(kStartPatience, start_deadline_ - Uptime())),
                    [this] { return !starting_; });
  bool answered = false;
  if (serving_ && !starting_) {
    if (asked_ == answered_) asked_at_ = Uptime();
    if (preparation) {
      const Preparation earlier = wanted_.value_or(Preparation());
      wanted_ = {earlier.close_chunk || preparation->close_chunk,
                 earlier.emit_old_objects || preparation->emit_old_objects,
                 earlier.inspect || preparation->inspect};
    }
    const uint64_t ticket = ++asked_;
    changed_.notify_all();
    // If an earlier request has waited in vain, this one need not wait as well.
    answered =
        changed_.wait_for(lock, absl::ToChronoNanoseconds(asked_at_ + kRefreshPatience - Uptime()),
                          [&] { return answered_ >= ticket; });
  }
  LiveState state = state_;
  if (!answered) {
    state.failure = OkStatus();
    state.freshness = starting_ ? Freshness::kStarting
                                : (serving_ ? Freshness::kNoAnswer : Freshness::kNotWriting);
  }
  lock.unlock();
  if (!answered || !state.failure.ok() || state.heap_is_full)
    AddNew(state.directories, FindOwnRepositories());
  return state;
}

}  // namespace jfrview
