#pragma once

#include <mutex>
#include <optional>
#include <string>

#include <absl/time/time.h>
#include <jvmti.h>

#include "agent/disk/keeper.h"
#include "agent/recorder/live_state.h"
#include "agent/recorder/own_recording.h"
#include "agent/recorder/publisher.h"
#include "base/condition.h"
#include "parser/recording/preparation.h"

namespace jfrview {

// The agent's only thread in Java: a daemon that looks after the recording, and flushes or rotates
// on request. Nobody waits for it without a deadline. Never destroy a started one.
class RecorderThread {
 public:
  // Borrows `options` and `keeper`.
  RecorderThread(JavaVM* vm, jvmtiEnv* jvmti, int java_version, const AgentOptions& options,
                 Keeper& keeper)
      : vm_(vm), jvmti_(jvmti), java_version_(java_version), options_(options), keeper_(keeper) {
    state_.service = keeper.service();
  }

  void Start();

  // Asks for fresh data and waits briefly. Whatever the JVM does, it returns what is known.
  // With no `preparation`, it only looks.
  LiveState Refresh(std::optional<Preparation> preparation);

  // Has the agent's recording started, if it does not run. The next Refresh waits for that.
  void RequestRecording();

  // The JVM is exiting: no new call into Java begins.
  void Stop();

 private:
  // What lives on the thread itself.
  struct Parts {
    JvmContext& jvm;
    OwnRecording& own;
    Publisher& publisher;
  };

  void Run();
  void Serve(const Parts& parts);
  void StartOwnRecording(const Parts& parts, bool wanted);
  void RunTimer(const Parts& parts);
  void Answer(const Parts& parts, std::optional<Preparation> preparation);
  void Look(const Parts& parts, Publication published);
  bool IsStopping();
  void FinishStart(const Status& status);

  JavaVM* vm_;
  jvmtiEnv* jvmti_;
  const int java_version_;
  const AgentOptions& options_;
  Keeper& keeper_;

  std::mutex mutex_;
  Condition changed_;
  LiveState state_;
  // `state_` as the last request left it, which the timer must not change before that is read.
  LiveState answer_;
  bool starting_ = true;
  // By Uptime(): when requests stop waiting for the start.
  absl::Duration start_deadline_ = absl::InfiniteDuration();
  bool serving_ = false;
  bool stopping_ = false;
  std::optional<Preparation> wanted_;
  uint64_t asked_ = 0;
  uint64_t answered_ = 0;
  // When the oldest request that is not answered was made.
  absl::Duration asked_at_;
};

}  // namespace jfrview
