#pragma once

#include <optional>
#include <string>
#include <vector>

#include <absl/time/time.h>
#include <jvmti.h>

#include "agent/java_calls.h"
#include "parser/preparation.h"
#include "protocol/agent_options.h"

namespace jfrview {

// The calls into the JDK's flight recorder. Any of them can block for good in a sick JVM, so only
// the agent's Java thread makes them.
class FlightRecorder {
 public:
  // `jni` is the calling thread's.
  FlightRecorder(JNIEnv* jni, jvmtiEnv* jvmti, int java_version);

  // Why this JVM has no flight recorder, if it has none. Then nothing else may be called.
  const Status& availability() const { return availability_; }

  // The directory in which the repository is, or will be if Configure gets `wanted`, which may be
  // empty.
  StatusOr<std::string> RepositoryBase(const std::string& wanted);
  bool HasRepository();
  // The user has asked that it be left at exit.
  bool PreservesRepository();

  // Applies the options that hold for the whole JVM, unless the recorder already runs.
  Status Configure(const AgentOptions& options);

  // Starts the recording named jfrview. It is written to `kept_path`, if any, when it ends.
  Status StartRecording(const AgentOptions& options, const std::string& kept_path);

  // Writes it nowhere. Without `keep_chunks`, it also lets go of the chunks of one that has ended.
  Status EndRecording(bool keep_chunks);
  Status SetMaxSize(uint64_t size);

  struct Census {
    bool own_runs = false;
    bool others_run = false;
  };
  StatusOr<Census> TakeCensus();

  // JDK 17 and later can flush the open chunk; on 8 and 11 it must be closed to be read.
  bool can_flush() const { return can_flush_; }

  struct Survey {
    // Some recording is being written to disk.
    bool writing = false;
    Census census;
    bool rotated = false;
    // The current repository, and any other that has live chunks.
    std::vector<std::string> directories;
    std::optional<absl::TimeZone> zone;
  };

  // With `preparation`, it first makes the events so far readable, as far as `may_rotate` lets it.
  // Never starts the recorder, and never makes a recording that is kept in memory write to disk.
  StatusOr<Survey> Look(std::optional<Preparation> preparation, bool may_rotate);

  // These three allocate nothing on the Java heap. When that is full, the others would cause
  // collections, and an OutOfMemoryError could leave the recorder half way through a rotation.
  bool IsHeapFull();
  bool IsShuttingDown();
  void FlushWithoutHeap();

 private:
  bool IsInitialized(JavaCalls& java) const;
  static jobject TheRepository(JavaCalls& java);
  jobject PlatformRecorder(JavaCalls& java) const;
  jobject FindOwnRecording(JavaCalls& java, Census& census) const;
  StatusOr<std::string> RunDiagnosticCommand(const std::string& command);
  bool Publish(JavaCalls& java, jobject recorder, jobject chunk, Preparation preparation,
               bool may_rotate);
  void AddChunkDirectories(JavaCalls& java, jobject recorder,
                           std::vector<std::string>& directories);
  std::optional<absl::TimeZone> ZoneOfJvm();

  JNIEnv* jni_;
  jvmtiEnv* jvmti_;
  int java_version_;
  bool can_flush_;
  Status availability_;
  std::string last_repository_;
  bool was_writing_ = false;
  // By Uptime().
  absl::Duration heap_is_short_until_;
  // A user can give a recording any name, so the agent knows its own by this. 0 is none.
  jlong own_id_ = 0;
};

}  // namespace jfrview
