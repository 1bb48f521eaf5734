// The thread that samples all others. docs/threads.md describes what it records, and
// docs/safety.md what it costs.
#pragma once

#include <optional>

#include <jni.h>
#include <jvmti.h>

#include "agent/disk/keeper.h"
#include "agent/jvm/governor.h"
#include "base/condition.h"
#include "base/mutex.h"

namespace jfrview {

// It samples while the agent's recording runs. A round can block for good in a JVM that cannot
// reach a safepoint, so nobody waits for one without a deadline. Any thread may call it. Never
// destroy a started one.
class ThreadSampler {
 public:
  struct State {
    bool is_sampling = false;
    // Longer than the option while it slows down to stay within its budget.
    absl::Duration period;
    // Totals.
    int64_t rounds = 0;
    absl::Duration cpu_time;
    absl::Duration pauses;
    // Rounds in which threads began or ceased to wait somewhere.
    int64_t wait_shifts = 0;
    // As of the last count.
    int64_t descriptors = 0;
    std::optional<OwnCode> own_code;
    // Why the last round could not be written.
    Status failure;
  };

  // Borrows all.
  ThreadSampler(const AgentOptions& options, Keeper& keeper, Governor& governor)
      : options_(options), keeper_(keeper), governor_(governor) {}

  void Start(JavaVM* vm, jvmtiEnv* jvmti, int java_version);
  // The JVM is exiting: no new round begins.
  void Stop();
  // Asks for a round now, with the virtual threads, and waits briefly if the budget allows one.
  void Refresh();
  State state();

 private:
  class Rounds;

  void Run(JavaVM* vm, jvmtiEnv* jvmti, int java_version);
  // False if the JVM is exiting. Sets `on_request` if somebody has asked for a round.
  bool Sleep(absl::Duration until, bool& on_request);

  const AgentOptions& options_;
  Keeper& keeper_;
  Governor& governor_;
  Mutex mutex_;
  Condition changed_;
  State state_ ABSL_GUARDED_BY(mutex_);
  bool is_stopping_ ABSL_GUARDED_BY(mutex_) = false;
  bool is_requested_ ABSL_GUARDED_BY(mutex_) = false;
  // By Uptime(): when the oldest request that is not answered was made.
  absl::Duration requested_at_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
