// The calls into the JDK's flight recorder. Any of them can block for good in a sick JVM, so only
// the agent's Java thread makes them.
#pragma once

#include <jni.h>
#include <jvmti.h>

#include <optional>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "agent/java_calls.h"
#include "base/status.h"
#include "protocol/agent_options.h"

namespace jfrview {

class FlightRecorder {
 public:
  // `jni` is the calling thread's.
  FlightRecorder(JNIEnv* jni, jvmtiEnv* jvmti, int java_version);

  // Why this JVM has no flight recorder, if it has none. Then nothing else may be called.
  const Status& availability() const { return availability_; }

  // Starts the recording named jfrview. It is written to `kept_path`, if any, when it ends.
  Status StartRecording(const AgentOptions& options, const std::string& kept_path);

  bool HasRepository();
  // The user has asked that it be left at exit.
  bool PreservesRepository();

  // JDK 17 and later can flush the open chunk; on 8 and 11 it must be closed to be read.
  bool can_flush() const { return can_flush_; }

  struct Survey {
    // Some recording is being written to disk.
    bool writing = false;
    // So it was not closed.
    bool open_chunk_deleted = false;
    // The current repository, and any other that has live chunks.
    std::vector<std::string> directories;
    std::optional<absl::TimeZone> zone;
  };
  // How the events so far are made readable.
  enum class Publish : uint8_t { kNothing, kFlush, kRotate };
  // Never starts the recorder, and never makes a recording that is kept in memory write to disk.
  StatusOr<Survey> Look(Publish publish, bool emit_old_objects);

 private:
  bool IsInitialized(JavaCalls& java) const;
  StatusOr<std::string> RunDiagnosticCommand(const std::string& command);
  Status Configure(const AgentOptions& options);
  void AddChunkDirectories(JavaCalls& java, jobject recorder,
                           std::vector<std::string>& directories);
  std::optional<absl::TimeZone> ZoneOfJvm();

  JNIEnv* jni_;
  jvmtiEnv* jvmti_;
  int java_version_;
  bool can_flush_;
  Status availability_;
  std::string last_repository_;
};

}  // namespace jfrview
