#pragma once

#include <jni.h>
#include <jvmti.h>

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "agent/flight_recorder.h"
#include "agent/leftovers.h"
#include "base/status.h"
#include "protocol/agent_options.h"
#include "views/answer.h"

namespace jfrview {

// What is known of the JVM's recordings at the time of a request.
struct LiveState {
  enum class Freshness : uint8_t {
    kFresh,
    // The agent's recording is not running yet.
    kStarting,
    // No recording is being written to disk.
    kNotWriting,
    kRotatedRecently,
    kRotationForbidden,
    kOpenChunkDeleted,
    kNoAnswer,
  };

  Freshness freshness = Freshness::kStarting;
  // For kNoAnswer: what the JVM threw, if anything.
  Status failure;
  // Why the agent has no recording of its own, if it was to have one.
  Status start_failure;
  std::vector<std::string> directories;
  std::optional<absl::TimeZone> zone;
};

// The agent's only thread in Java: a daemon that starts the recording, and then flushes or rotates
// on request. Nobody waits for it without a deadline. Never destroy a started one.
class RecorderThread {
 public:
  RecorderThread(JavaVM* vm, jvmtiEnv* jvmti, int java_version, const AgentOptions& options)
      : vm_(vm), jvmti_(jvmti), java_version_(java_version), options_(options) {}

  void Start();

  // Asks for fresh data and waits briefly. Whatever the JVM does, it returns what is known.
  // With no `preparation`, it only looks.
  LiveState Refresh(std::optional<Preparation> preparation);

  // The JVM is exiting: no new call into Java begins. Takes a second at most.
  void Stop();

 private:
  void Run();
  void Serve(FlightRecorder& recorder);
  // With no `preparation`, it only looks.
  void Update(FlightRecorder& recorder, std::optional<Preparation> preparation);
  Status StartRecording(FlightRecorder& recorder);
  void CapLeftovers(const std::vector<std::string>& directories);
  bool IsStopping();
  void FinishStart(const Status& status);

  JavaVM* vm_;
  jvmtiEnv* jvmti_;
  const int java_version_;
  const AgentOptions& options_;
  // The agent's recording made the repository, which has yet to be claimed.
  bool owns_repository_ = false;
  UniqueFd repository_claim_;
  // Only the thread itself uses it. By Uptime().
  absl::Duration last_rotation_ = -absl::InfiniteDuration();

  std::mutex mutex_;
  std::condition_variable changed_;
  LiveState state_;
  KeptFile kept_;
  bool starting_ = true;
  bool serving_ = false;
  bool stopping_ = false;
  std::optional<Preparation> wanted_;
  uint64_t asked_ = 0;
  uint64_t answered_ = 0;
  // When the oldest request that is not answered was made.
  absl::Duration asked_at_;
};

}  // namespace jfrview
