#pragma once

#include <optional>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "agent/jvm/java_calls.h"
#include "agent/recorder/recording_settings.h"

namespace jfrview {

// Whether the shutdown hooks have been started. It runs no Java code.
bool IsShuttingDown(const JavaEnv& env);

// The calls into the JDK's flight recorder, many of them to internals that are alike from 8 to 25.
// Any can block for good in a sick JVM, so only the agent's Java thread makes them. Unless it says
// otherwise, each takes Java heap.
class FlightRecorder {
 public:
  explicit FlightRecorder(const JavaEnv& env) : env_(env) {}

  // Fails if this JVM has no flight recorder. Then nothing else may be called.
  Status CheckAvailable();

  // JDK 17 and later can flush the open chunk; on 8 and 11 it must be closed to be read.
  bool can_flush() const { return env_.version >= 14; }

  // flight_recorder.cpp: the agent's recording.

  Status ReadSettings(const RecordingSettings& settings);
  // Starts the recorder itself. `repository` and `stack_depth` hold for the whole JVM, and so count
  // only if it did not run yet; either can be unset. Gives whether they did.
  StatusOr<bool> Initialize(const std::string& repository, int stack_depth);

  struct Limits {
    absl::Duration max_age;
    uint64_t max_size = 0;
    // Where it is written when it ends, if anywhere.
    std::string kept_path;
    // Its first chunk may begin with one, if its settings say so.
    bool may_dump_threads = false;
  };
  // Starts the one named jfrview, with the settings that were read.
  Status StartRecording(const Limits& limits);
  // Writes it nowhere. Without `keep_chunks`, it also lets go of the chunks of one that has ended.
  Status EndRecording(bool keep_chunks);
  Status SetMaxSize(uint64_t size);
  // Empty for none.
  Status SetKeptPath(const std::string& path);

  struct RecordingStatus {
    bool own_runs = false;
    bool others_run = false;
    // Those of kSensitiveEvents that one of the others has switched off.
    std::vector<std::string_view> unwanted;
  };
  StatusOr<RecordingStatus> GetRecordingStatus();
  // Has the agent's recording leave out what `recordings` says is unwanted, and only that.
  Status YieldTo(const RecordingStatus& recordings);

  // flight_recorder_repository.cpp: where the data is.

  // The directory in which the repository is, or will be if Initialize gets `wanted`. Call it
  // before anything that starts the recorder.
  StatusOr<std::string> RepositoryBase(const std::string& wanted);
  // `make` gets the path of the repository, and gives whether it has made that directory. If so,
  // the recorder is told of it as if it had made it itself.
  Status OpenRepository(absl::FunctionRef<StatusOr<bool>(const std::string&)> make);
  // The directories that JFR would delete at exit, which it now will not. Unset if the user has
  // asked that they be left.
  StatusOr<std::optional<std::vector<std::string>>> TakeOverCleanUp();

  struct RepositoryStatus {
    // Some recording is being written to disk.
    bool writing = false;
    RecordingStatus recordings;
    // The current repository, and any other that has live chunks.
    std::vector<std::string> directories;
    std::optional<absl::TimeZone> zone;
  };
  // Never starts the recorder.
  StatusOr<RepositoryStatus> GetRepositoryStatus();

  // flight_recorder_data.cpp: making events readable. None of these makes a recording that is kept
  // in memory write to disk.

  // Empty unless a recording is being written to disk, and the JVM is not shutting down.
  std::string OpenChunkPath();
  // It takes no heap.
  Status Flush();
  // Takes no thread dump, whatever the settings say. Gives the path of the chunk that it has
  // closed.
  StatusOr<std::string> Rotate();
  // With `find_roots` it walks the heap, for a second at most.
  Status EmitOldObjects(bool find_roots);
  Status DumpThreads();
  // Whether some recording has each chunk begin with a thread dump. These three take no heap, once
  // the agent's recording has run.
  bool DumpsThreadsWithChunks();
  uint64_t MaxChunkSize();
  Status SetMaxChunkSize(uint64_t size);

 private:
  static bool IsInitialized(JavaCalls& java);
  static jobject TheRecorder(JavaCalls& java);
  jobject PlatformRecorder(JavaCalls& java);
  static jobject TheRepository(JavaCalls& java);
  static jvalue CallJvm(JavaCalls& java, const char* name, const std::string& signature,
                        std::initializer_list<jvalue> arguments);
  jobject FindOwnRecording(JavaCalls& java, RecordingStatus& recordings);
  jobject SettingsWith(JavaCalls& java, const Settings& more) const;
  jobject ThreadDumpType(JavaCalls& java);
  // Gives how it was.
  bool SwitchThreadDumps(JavaCalls& java, bool enabled);
  // Runs `body` with the recorder locked, and with jdk.ThreadDump switched that way.
  void WithThreadDumps(JavaCalls& java, bool enabled, absl::FunctionRef<void()> body);
  std::optional<absl::TimeZone> ZoneOfJvm();

  JavaEnv env_;
  std::optional<Status> availability_;
  std::string last_repository_;
  bool was_writing_ = false;
  // A user can give a recording any name, so the agent knows its own by this. 0 is none.
  jlong own_id_ = 0;
  // Global references, which last as long as the JVM.
  jobject platform_recorder_ = nullptr;
  jobject settings_ = nullptr;
  jobject thread_dump_type_ = nullptr;
  bool yields_ = false;
  std::vector<std::string_view> left_out_;
};

}  // namespace jfrview
