#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <absl/time/time.h>

#include "agent/recorder/recorder.h"
#include "base/condition.h"

namespace jfrview {

// The agent's only thread in Java. It drives the recorder, and nobody waits for it without a
// deadline. Any thread may call it. Never destroy a started one.
class RecorderThread {
 public:
  // It is called once, on the new thread.
  using MakeRecorder = std::function<StatusOr<std::unique_ptr<Recorder>>()>;

  // Runs its argument on a new thread.
  using Launch = std::function<Status(std::function<void()>)>;

  // With `record`, it starts the agent's recording first.
  void Start(const Launch& launch, MakeRecorder make, bool record);

  // Asks for fresh data and waits briefly. Whatever the JVM does, it returns what is known.
  // With no `preparation`, it only looks.
  LiveState Refresh(std::optional<Preparation> preparation);

  // Has the agent's recording started, if it does not run. The next Refresh waits for that.
  void RequestRecording();

  // The JVM is exiting: no new call into Java begins.
  void Stop();

 private:
  void Run(const MakeRecorder& make, bool record);
  void StartUp(Recorder& recorder, bool record);
  void Serve(Recorder& recorder);
  void Publish(const Recorder& recorder);
  void Fail(const Status& status);
  bool IsStopping();

  Mutex mutex_;
  Condition changed_;
  // The recorder's, as of its last call.
  LiveState state_ ABSL_GUARDED_BY(mutex_);
  // `state_` as the last request left it, which the timer must not change before that is read.
  LiveState answer_ ABSL_GUARDED_BY(mutex_);
  bool starting_ ABSL_GUARDED_BY(mutex_) = true;
  // By Uptime(): when requests stop waiting for the start.
  absl::Duration start_deadline_ ABSL_GUARDED_BY(mutex_) = absl::InfiniteDuration();
  bool serving_ ABSL_GUARDED_BY(mutex_) = false;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::optional<Preparation> wanted_ ABSL_GUARDED_BY(mutex_);
  uint64_t asked_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t answered_ ABSL_GUARDED_BY(mutex_) = 0;
  // When the oldest request that is not answered was made.
  absl::Duration asked_at_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
