#include "agent/recorder/recorder_thread.h"

#include <algorithm>

#include <absl/time/clock.h>

#include "agent/jvm/jvm_properties.h"
#include "agent/runtime/health.h"
#include "agent/runtime/threads.h"
#include "base/budget.h"
#include "base/lists.h"
#include "parser/recording/repository_search.h"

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

// By the JVM's descriptors, for when Java is not to be asked.
bool IsWritingChunk() { return !FindOwnRepositories().empty(); }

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
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  changed_.NotifyAll();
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
    auto properties = std::make_shared<const std::vector<Fact>>(JvmProperties(jvmti_));
    {
      const std::lock_guard lock(mutex_);
      state_.properties = std::move(properties);
    }
    JvmContext jvm(vm_, {jni, jvmti_, java_version_}, options_.max_size);
    OwnRecording own(jvm, options_, keeper_, JvmProperty(jvmti_, "java.home"));
    Publisher publisher(jvm, options_);
    StartOwnRecording({jvm, own, publisher}, options_.record);
    Serve({jvm, own, publisher});
  });
  if (!ended_well) FinishStart(absl::InternalError("the agent's Java thread failed"));
  vm_->DetachCurrentThread();
}

void RecorderThread::StartOwnRecording(const Parts& parts, bool wanted) {
  // Somebody may have stopped it a moment ago.
  if (parts.own.runs()) Answer(parts, std::nullopt);
  if (wanted && !IsStopping()) parts.own.Start();
  // So that the directory is known even if the JVM is sick by the first request.
  if (!IsStopping()) Answer(parts, std::nullopt);
  EndStartUp();
  const std::lock_guard lock(mutex_);
  serving_ = true;
  starting_ = false;
  changed_.NotifyAll();
}

// There is no thread to serve requests with.
void RecorderThread::FinishStart(const Status& status) {
  if (!IsStopping())
    ReportProblem(Concern::kRecording,
                  fmt::format("no recording was started: {}", status.message()));
  EndStartUp();
  const std::lock_guard lock(mutex_);
  starting_ = serving_ = false;
  state_.start_failure = status;
  changed_.NotifyAll();
}

void RecorderThread::Serve(const Parts& parts) {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const absl::Duration pause = std::min(parts.publisher.next_due(parts.own.runs()) - Uptime(),
                                          parts.own.needs_guard() ? kGuardPeriod : absl::Hours(24));
    changed_.Await(lock, [this] { return stopping_ || starting_ || asked_ != answered_; }, pause);
    if (stopping_) break;
    const bool start = starting_;
    const uint64_t asked = asked_;
    const bool on_request = asked_ != answered_;
    const std::optional<Preparation> preparation = std::exchange(wanted_, std::nullopt);
    lock.unlock();
    if (start) StartOwnRecording(parts, true);
    const bool went_well = Guarded([&] {
      if (parts.own.needs_guard() && parts.own.Guard()) Answer(parts, std::nullopt);
      // After the request, whose rotation makes the timer's needless.
      if (on_request) Answer(parts, preparation);
    });
    lock.lock();
    if (on_request) {
      answer_ = state_;
      answered_ = asked;
      asked_at_ = Uptime();
      changed_.NotifyAll();
    }
    lock.unlock();
    // A rotation that is still due would be tried again at once.
    if (!Guarded([&] { RunTimer(parts); }) || !went_well) absl::SleepFor(kGuardPeriod);
    lock.lock();
  }
}

// In these three, state_ can be read without the lock, since only this thread writes it.
void RecorderThread::RunTimer(const Parts& parts) {
  if (Uptime() < parts.publisher.next_due(parts.own.runs()) || IsStopping()) return;
  if (parts.jvm.heap.IsFull() || !parts.jvm.recorder.CheckAvailable().ok())
    return parts.publisher.Postpone();
  Look(parts, parts.publisher.ForTimer(parts.own.runs(), state_.repository));
}

void RecorderThread::Answer(const Parts& parts, std::optional<Preparation> preparation) {
  FlightRecorder& recorder = parts.jvm.recorder;
  const bool heap_is_full = parts.jvm.heap.IsFull();
  const Status available = heap_is_full ? OkStatus() : recorder.CheckAvailable();
  if (!heap_is_full && available.ok()) {
    return Look(parts, preparation ? parts.publisher.ForRequest(*preparation, state_.repository)
                                   : parts.publisher.CheckRotation(state_.repository));
  }
  if (preparation) recorder.Flush().IgnoreError();
  const bool writing = available.ok() && IsWritingChunk();
  const std::lock_guard lock(mutex_);
  state_.failure = OkStatus();
  state_.withheld.clear();
  state_.heap_is_full = heap_is_full;
  state_.start_failure = available.ok() ? parts.own.failure() : available;
  state_.spending = parts.jvm.governor.Spent(Uptime());
  state_.freshness = !writing ? Freshness::kNotWriting
                              : (recorder.can_flush() ? Freshness::kFresh : Freshness::kHeapFull);
  if (writing && preparation && preparation->pauses()) {
    state_.withheld.emplace_back(
        "The agent took no thread dump, old-object samples or search for deadlocks, and closed no "
        "chunk, since the heap is full.");
  }
}

void RecorderThread::Look(const Parts& parts, Publication published) {
  FlightRecorder& recorder = parts.jvm.recorder;
  const StatusOr<FlightRecorder::RepositoryStatus> status =
      published.failure.ok() ? recorder.GetRepositoryStatus() : published.failure;
  parts.jvm.heap.Notice(status.status());
  if (status.ok()) parts.own.Notice(*status);

  const std::lock_guard lock(mutex_);
  state_.failure = status.ok() ? published.cause : status.status();
  state_.withheld = std::move(published.withheld);
  state_.own_recording_is_wanted = options_.record;
  state_.start_failure = parts.own.failure();
  state_.heap_is_full = false;
  state_.max_size = parts.own.max_size();
  state_.wanted_max_size = options_.max_size;
  state_.rotation_period = parts.publisher.rotation_period();
  state_.spending = parts.jvm.governor.Spent(Uptime());
  if (!status.ok()) {
    state_.freshness = Freshness::kNoAnswer;
    return;
  }
  state_.freshness = !status->writing
                         ? Freshness::kNotWriting
                         : (recorder.can_flush() ? Freshness::kFresh : published.obstacle);
  state_.own_recording_runs = status->recordings.own_runs;
  if (!status->directories.empty()) state_.repository = status->directories.front();
  AddNew(state_.directories, status->directories);
  if (status->zone) state_.zone = status->zone;
}

void RecorderThread::RequestRecording() {
  const std::lock_guard lock(mutex_);
  if (!serving_) return;
  starting_ = true;
  start_deadline_ = Uptime() + kLongestStart;
  changed_.NotifyAll();
}

LiveState RecorderThread::Refresh(std::optional<Preparation> preparation) {
  std::unique_lock lock(mutex_);
  changed_.Await(
      lock, [this] { return !starting_; }, std::min(kStartPatience, start_deadline_ - Uptime()));
  bool answered = false;
  if (serving_ && !starting_) {
    if (asked_ == answered_) asked_at_ = Uptime();
    if (preparation) {
      preparation->Add(wanted_.value_or(Preparation()));
      wanted_ = preparation;
    }
    const uint64_t ticket = ++asked_;
    changed_.NotifyAll();
    // If an earlier request has waited in vain, this one need not wait as well.
    answered = changed_.Await(
        lock, [&] { return answered_ >= ticket; }, asked_at_ + kRefreshPatience - Uptime());
  }
  LiveState state = answered ? answer_ : state_;
  if (!answered) {
    state.failure = OkStatus();
    state.withheld.clear();
    state.freshness = starting_ ? Freshness::kStarting
                                : (serving_ ? Freshness::kNoAnswer : Freshness::kNotWriting);
  }
  lock.unlock();
  if (!answered || !state.failure.ok() || state.heap_is_full)
    AddNew(state.directories, FindOwnRepositories());
  return state;
}

}  // namespace jfrview
