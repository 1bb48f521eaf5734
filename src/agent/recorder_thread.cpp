#include "agent/recorder_thread.h"

#include <algorithm>

#include <absl/strings/match.h>

#include "agent/log.h"
#include "agent/threads.h"
#include "base/budget.h"
#include "base/file.h"
#include "base/text.h"
#include "parser/repository_search.h"

namespace jfrview {
namespace {

using Freshness = LiveState::Freshness;

constexpr absl::Duration kStartPatience = absl::Seconds(5);
// A flush takes under 5 ms and a rotation under 100 ms, in a JVM that is well.
constexpr absl::Duration kRefreshPatience = absl::Seconds(1);

void AddNew(std::vector<std::string>& known, const std::vector<std::string>& found) {
  for (const std::string& directory : found) {
    if (std::find(known.begin(), known.end(), directory) == known.end()) known.push_back(directory);
  }
}

}  // namespace

void RecorderThread::Start() {
  const Status started = StartThread("jfrview-java", ThreadKind::kJava, [this] { Run(); });
  if (!started.ok()) FinishStart(started);
}

void RecorderThread::Stop() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
  if (!kept_.lock) return;
  // The shutdown hooks have written the file by now, so it counts.
  kept_.lock = UniqueFd();
  lock.unlock();
  RunWithDeadline("jfrview-prune", absl::Seconds(1),
                  [this] { PruneKeptFiles(options_.keep, options_.retained); });
}

Status RecorderThread::StartRecording(FlightRecorder& recorder) {
  std::string kept_path;
  if (!options_.keep.empty()) {
    StatusOr<KeptFile> kept = ClaimKeptFile(options_.keep);
    if (kept.ok()) {
      PruneKeptFiles(options_.keep, options_.retained);
      kept_path = kept->path;
      const std::lock_guard lock(mutex_);
      kept_ = *std::move(kept);
    } else {
      Log(fmt::format("the option keep is ignored: {}", kept.status().message()));
    }
  }
  const bool first = !recorder.HasRepository();
  RETURN_IF_ERROR(recorder.StartRecording(options_, kept_path));
  owns_repository_ = first && !recorder.PreservesRepository();
  return OkStatus();
}

// `directories` has the current repository first.
void RecorderThread::CapLeftovers(const std::vector<std::string>& directories) {
  if (directories.empty() || !std::exchange(owns_repository_, false)) return;
  repository_claim_ = ClaimRepository(directories.front());
  PruneRepositories(DirectoryOf(directories.front()), options_.retained);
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
    if (!recorder.availability().ok()) {
      FinishStart(recorder.availability());
      return;
    }
    if (IsStopping()) return;
    const Status started = options_.record ? StartRecording(recorder) : OkStatus();
    // So that the directory is known even if the JVM is sick by the first request.
    if (!IsStopping()) Update(recorder, std::nullopt);
    {
      const std::lock_guard lock(mutex_);
      serving_ = true;
    }
    FinishStart(started);
    Serve(recorder);
  });
  if (!ended_well) FinishStart(absl::InternalError("the agent's Java thread failed"));
  vm_->DetachCurrentThread();
}

void RecorderThread::FinishStart(const Status& status) {
  std::unique_lock lock(mutex_);
  starting_ = false;
  state_.start_failure = status;
  changed_.notify_all();
  // Once the shutdown hooks run, the recorder refuses to start, before the agent hears of the exit.
  const bool expected = stopping_ || absl::StrContainsIgnoreCase(status.message(), "shutdown");
  lock.unlock();
  if (!status.ok() && !expected) Log("no recording was started: " + Printable(status.message()));
}

void RecorderThread::Serve(FlightRecorder& recorder) {
  const absl::Duration period =
      recorder.can_flush() ? absl::InfiniteDuration() : options_.rotation_period;
  absl::Duration last_tick = Uptime();
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const absl::Duration until_due = std::max(last_tick, last_rotation_) + period - Uptime();
    if (asked_ == answered_ && until_due > absl::ZeroDuration()) {
      changed_.wait_for(lock, absl::ToChronoNanoseconds(std::min(until_due, absl::Hours(24))));
      continue;
    }
    if (until_due <= absl::ZeroDuration()) {
      last_tick = Uptime();
      if (!wanted_) wanted_.emplace();
    }
    const uint64_t asked = asked_;
    const std::optional<Preparation> preparation = std::exchange(wanted_, std::nullopt);
    lock.unlock();
    Guarded([&] { Update(recorder, preparation); });
    lock.lock();
    answered_ = asked;
    asked_at_ = Uptime();
    changed_.notify_all();
  }
}

void RecorderThread::Update(FlightRecorder& recorder, std::optional<Preparation> preparation) {
  using Publish = FlightRecorder::Publish;
  const bool may_rotate =
      options_.may_rotate && Uptime() - last_rotation_ >= kShortestRotationPeriod;
  Freshness freshness = Freshness::kFresh;
  if (!recorder.can_flush() && !may_rotate) {
    freshness = options_.may_rotate ? Freshness::kRotatedRecently : Freshness::kRotationForbidden;
  }
  Publish publish = Publish::kNothing;
  if (preparation && freshness == Freshness::kFresh) {
    const bool rotates = !recorder.can_flush() || (preparation->close_chunk && may_rotate);
    publish = rotates ? Publish::kRotate : Publish::kFlush;
  }
  const StatusOr<FlightRecorder::Survey> survey =
      recorder.Look(publish, publish != Publish::kNothing && preparation->emit_old_objects);
  // A failed rotation may have cost its safepoints all the same.
  if (publish == Publish::kRotate &&
      (!survey.ok() || (survey->writing && !survey->open_chunk_deleted)))
    last_rotation_ = Uptime();
  if (survey.ok()) CapLeftovers(survey->directories);

  const std::lock_guard lock(mutex_);
  state_.failure = survey.status();
  if (!survey.ok()) {
    state_.freshness = Freshness::kNoAnswer;
    return;
  }
  if (survey->open_chunk_deleted) freshness = Freshness::kOpenChunkDeleted;
  state_.freshness = survey->writing ? freshness : Freshness::kNotWriting;
  AddNew(state_.directories, survey->directories);
  if (survey->zone) state_.zone = survey->zone;
}

LiveState RecorderThread::Refresh(std::optional<Preparation> preparation) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, absl::ToChronoNanoseconds(kStartPatience), [this] { return !starting_; });
  bool answered = false;
  if (serving_) {
    if (asked_ == answered_) asked_at_ = Uptime();
    if (preparation) {
      const Preparation earlier = wanted_.value_or(Preparation());
      wanted_ = {earlier.close_chunk || preparation->close_chunk,
                 earlier.emit_old_objects || preparation->emit_old_objects};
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
  if (!answered || !state.failure.ok()) AddNew(state.directories, FindOwnRepositories());
  return state;
}

}  // namespace jfrview
