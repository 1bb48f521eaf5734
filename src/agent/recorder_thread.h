#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <absl/time/time.h>
#include <jvmti.h>

#include "agent/flight_recorder.h"
#include "agent/own_recording.h"
#include "agent/rotation_schedule.h"
#include "parser/preparation.h"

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
    kHeapFull,
    kNoRoomForChunk,
    kNoAnswer,
  };

  Freshness freshness = Freshness::kStarting;
  // For kNoAnswer: what the JVM threw, if anything. For kNoRoomForChunk: the cause.
  Status failure;
  // Why the agent has no recording of its own, if it was to have one.
  Status start_failure;
  // The current one, and all that may have chunks.
  std::string repository;
  std::vector<std::string> directories;
  std::optional<absl::TimeZone> zone;

  // Only for `status`.
  bool own_recording_runs = false;
  bool own_recording_is_wanted = false;
  bool heap_is_full = false;
  uint64_t max_size = 0;
  uint64_t wanted_max_size = 0;
  absl::Duration rotation_period = absl::InfiniteDuration();
};

// The agent's only thread in Java: a daemon that looks after the recording, and flushes or rotates
// on request. Nobody waits for it without a deadline. Never destroy a started one.
class RecorderThread {
 public:
  RecorderThread(JavaVM* vm, jvmtiEnv* jvmti, int java_version, const AgentOptions& options)
      : vm_(vm), jvmti_(jvmti), java_version_(java_version), options_(options), own_(options) {}

  void Start();

  // Asks for fresh data and waits briefly. Whatever the JVM does, it returns what is known.
  // With no `preparation`, it only looks.
  LiveState Refresh(std::optional<Preparation> preparation);

  // Has the agent's recording started, if it does not run. The next Refresh waits for that.
  void RequestRecording();

  // The JVM is exiting: no new call into Java begins. Takes a second at most.
  void Stop();

 private:
  void Run();
  void Serve(FlightRecorder& recorder, RotationSchedule& schedule);
  void StartOwnRecording(FlightRecorder& recorder, RotationSchedule& schedule, bool wanted);
  // With no `preparation`, it only looks.
  void Update(FlightRecorder& recorder, RotationSchedule& schedule,
              std::optional<Preparation> preparation, bool on_request);
  LiveState::Freshness ObstacleToRotation(const RotationSchedule& schedule, bool on_request,
                                          Status& cause);
  bool IsStopping();
  void FinishStart(const Status& status);

  JavaVM* vm_;
  jvmtiEnv* jvmti_;
  const int java_version_;
  const AgentOptions& options_;
  OwnRecording own_;

  std::mutex mutex_;
  std::condition_variable changed_;
  LiveState state_;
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
