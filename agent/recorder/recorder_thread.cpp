#include "agent/recorder/recorder_thread.h"

#include <algorithm>

#include <absl/time/clock.h>

#include "agent/runtime/health.h"
#include "agent/runtime/threads.h"
#include "base/budget.h"
#include "base/lists.h"
#include "parser/recording/repository_search.h"

namespace jfrview {
namespace {

constexpr absl::Duration kStartPatience = absl::Seconds(5);
// A start that has taken this long is stuck, and no request waits for it any more.
constexpr absl::Duration kLongestStart = absl::Seconds(15);
// A flush takes under 5 ms and a rotation under 100 ms, in a JVM that is well.
constexpr absl::Duration kRefreshPatience = absl::Milliseconds(750);
constexpr absl::Duration kRootsPatience = absl::Seconds(3);
constexpr absl::Duration kPauseAfterException = absl::Milliseconds(250);

}  // namespace

void RecorderThread::Start(const Launch& launch, MakeRecorder make, bool record) {
  {
    const MutexLock lock(mutex_);
    start_deadline_ = Uptime() + kLongestStart;
  }
  const Status started = launch([this, make = std::move(make), record] { Run(make, record); });
  if (!started.ok()) Fail(started);
}

void RecorderThread::Stop() {
  const MutexLock lock(mutex_);
  stopping_ = true;
  changed_.NotifyAll();
}

bool RecorderThread::IsStopping() {
  const MutexLock lock(mutex_);
  return stopping_;
}

void RecorderThread::Run(const MakeRecorder& make, bool record) {
  const bool ended_well = Guarded([&] {
    const StatusOr<std::unique_ptr<Recorder>> recorder = make();
    if (!recorder.ok()) return Fail(recorder.status());
    Publish(**recorder);
    StartUp(**recorder, record);
    Serve(**recorder);
  });
  if (!ended_well) Fail(absl::InternalError("the agent's Java thread failed"));
}

void RecorderThread::Publish(const Recorder& recorder) {
  const MutexLock lock(mutex_);
  state_ = recorder.state();
}

void RecorderThread::StartUp(Recorder& recorder, bool record) {
  if (record && !IsStopping()) recorder.StartRecording();
  // So that the directory is known even if the JVM is sick by the first request.
  if (!IsStopping()) recorder.Refresh(std::nullopt);
  Publish(recorder);
  EndStartUp();
  const MutexLock lock(mutex_);
  serving_ = true;
  starting_ = false;
  changed_.NotifyAll();
}

// There is no thread to serve requests with.
void RecorderThread::Fail(const Status& status) {
  if (!IsStopping())
    ReportProblem(Concern::kRecording,
                  fmt::format("no recording was started: {}", status.message()));
  EndStartUp();
  const MutexLock lock(mutex_);
  starting_ = serving_ = false;
  state_.start_failure = status;
  changed_.NotifyAll();
}

void RecorderThread::Serve(Recorder& recorder) {
  const auto has_work = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return stopping_ || starting_ || asked_ != answered_;
  };
  for (;;) {
    const absl::Duration due = recorder.next_due();
    MutexLock lock(mutex_);
    changed_.Await(mutex_, has_work, due - Uptime());
    if (stopping_) return;
    const bool start = starting_;
    const uint64_t asked = asked_;
    const bool on_request = asked_ != answered_;
    const std::optional<Preparation> preparation = std::exchange(wanted_, std::nullopt);
    lock.Unlock();
    if (start) StartUp(recorder, true);
    bool went_well = Guarded([&] {
      recorder.Maintain();
      if (on_request) recorder.Refresh(preparation);
    });
    lock.Lock();
    state_ = recorder.state();
    if (on_request) {
      answer_ = state_;
      answered_ = asked;
      asked_at_ = Uptime();
      changed_.NotifyAll();
    }
    if (stopping_) return;
    lock.Unlock();
    went_well &= Guarded([&] { recorder.RunTimers(); });
    Publish(recorder);
    // A rotation that is still due would be tried again at once.
    if (!went_well) absl::SleepFor(kPauseAfterException);
  }
}

void RecorderThread::RequestRecording() {
  const MutexLock lock(mutex_);
  if (!serving_) return;
  starting_ = true;
  start_deadline_ = Uptime() + kLongestStart;
  changed_.NotifyAll();
}

LiveState RecorderThread::Refresh(std::optional<Preparation> preparation) {
  MutexLock lock(mutex_);
  changed_.Await(
      mutex_, [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return !starting_; },
      std::min(kStartPatience, start_deadline_ - Uptime()));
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
        mutex_, [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return answered_ >= ticket; },
        asked_at_ + (preparation && preparation->find_roots ? kRootsPatience : kRefreshPatience) -
            Uptime());
  }
  LiveState state = answered ? answer_ : state_;
  if (!answered) {
    state.failure = OkStatus();
    state.withheld.clear();
    state.delay = starting_ ? Delay::kStarting : (serving_ ? Delay::kNoAnswer : Delay::kNotWriting);
  }
  lock.Unlock();
  if (!answered || !state.failure.ok() || state.heap_is_full) {
    for (const std::string& directory : FindOwnRepositories())
      AddIfNew(state.directories, directory);
  }
  return state;
}

}  // namespace jfrview
