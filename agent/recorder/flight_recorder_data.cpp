// FlightRecorder: making the newest events readable. The public way, a snapshot, also takes thread
// dumps and old-object samples, and walks the whole heap if any recording has path-to-gc-roots.
#include "agent/disk/deleted_chunk.h"
#include "agent/recorder/flight_recorder.h"
#include "agent/runtime/health.h"

namespace jfrview {
namespace {

constexpr const char* kOptionsClass = "jdk/jfr/internal/Options";

// JDK 8 notices a new chunk only if a string is pooled during it. After two rotations without one,
// events would refer to strings that their chunk lacks, in the user's dumps too.
void SettleStringPool(JavaCalls& java) {
  java.CallStatic(java.Class("jdk/jfr/internal/StringPool"), "addString", "(Ljava/lang/String;)J",
                  {{.l = java.NewString("jfrview")}});
}

}  // namespace

std::string FlightRecorder::OpenChunkPath() {
  JavaCalls java(env_);
  was_writing_ = false;
  if (!IsInitialized(java) || IsShuttingDown(env_)) return "";
  jobject chunk = java.ObjectField(PlatformRecorder(java), "currentChunk");
  was_writing_ = chunk != nullptr;
  return was_writing_ ? java.ToString(java.CallGetter(chunk, "getFile")) : "";
}

Status FlightRecorder::Flush() {
  if (!can_flush() || !was_writing_) return OkStatus();
  JavaCalls java(env_);
  java.Call(java.CallStatic(java.Class("jdk/jfr/internal/MetadataRepository"), "getInstance",
                            "()Ljdk/jfr/internal/MetadataRepository;")
                .l,
            "flush", "()V");
  return java.status();
}

jobject FlightRecorder::ThreadDumpType(JavaCalls& java) {
  if (thread_dump_type_ != nullptr) return thread_dump_type_;
  java.ForEach(
      java.CallGetter(TheRecorder(java), "getEventTypes"), [&](JavaCalls& one, jobject type) {
        if (one.ToString(one.Call(type, "getName", "()Ljava/lang/String;").l) == "jdk.ThreadDump")
          thread_dump_type_ = env_.jni->NewGlobalRef(one.ObjectField(type, "platformEventType"));
      });
  return thread_dump_type_;
}

// The switch is below the settings, so no recording's change.
bool FlightRecorder::SwitchThreadDumps(JavaCalls& java, bool enabled) {
  jobject type = ThreadDumpType(java);
  const bool was_enabled = java.Call(type, "isEnabled", "()Z").z != JNI_FALSE;
  java.Call(type, "setEnabled", "(Z)V", {{.z = static_cast<jboolean>(enabled)}});
  return was_enabled;
}

void FlightRecorder::WithThreadDumps(JavaCalls& java, bool enabled,
                                     absl::FunctionRef<void()> body) {
  // The first time, this asks for the recorder.
  ThreadDumpType(java);
  java.Synchronized(PlatformRecorder(java), [&] {
    const bool was_enabled = SwitchThreadDumps(java, enabled);
    if (!java.status().ok()) return;
    body();
    JavaCalls always(env_);
    SwitchThreadDumps(always, was_enabled);
  });
}

// A recording that wants a dump with each chunk loses nothing: but for the agent, no chunk would
// end here.
StatusOr<std::string> FlightRecorder::Rotate() {
  JavaCalls java(env_);
  std::string closed;
  WithThreadDumps(java, false, [&] {
    closed = OpenChunkPath();
    if (closed.empty()) return;
    jobject recorder = PlatformRecorder(java);
    std::vector<std::string> paths = {closed};
    if (!can_flush()) {
      paths.push_back(java.ToString(
          java.ObjectField(java.ObjectField(recorder, "currentChunk"), "unFinishedFile")));
    }
    if (!java.status().ok()) return;
    const std::optional<DeletedChunk> deleted = DeletedChunk::StandIn(paths);
    java.Call(recorder, "rotateDisk", "()V");
    if (env_.version == 8) SettleStringPool(java);
    if (!deleted || !java.status().ok()) return;
    deleted->Restore();
    ReportProblem(Concern::kRepository,
                  fmt::format("the open chunk {} was deleted, so dumps lack its events", closed));
  });
  RETURN_IF_ERROR(java.status());
  return closed;
}

// Not through OldObjectSample.emit, which takes the largest cutoff of all recordings.
Status FlightRecorder::EmitOldObjects(bool find_roots) {
  constexpr const char* kName = "emitOldObjectSamples";
  JavaCalls java(env_);
  // JDK 8 and 11 lack the third argument.
  const std::string signature = java.SignatureOf(java.Class("jdk/jfr/internal/JVM"), kName);
  if (signature != "(JZ)V" && signature != "(JZZ)V")
    return absl::UnavailableError(
        "the agent does not know how to get old-object samples from this JDK");
  const jlong cutoff = find_roots ? CallJvm(java, "getTicksFrequency", "()J", {}).j : 0;
  java.Synchronized(PlatformRecorder(java), [&] {
    if (!OpenChunkPath().empty())
      CallJvm(java, kName, signature, {{.j = cutoff}, {.z = JNI_FALSE}, {.z = JNI_FALSE}});
  });
  return java.status();
}

Status FlightRecorder::DumpThreads() {
  constexpr jlong kAtInterval = 1;
  JavaCalls java(env_);
  WithThreadDumps(java, true, [&] {
    if (OpenChunkPath().empty()) return;
    CallJvm(java, "emitEvent", "(JJJ)Z",
            {java.Call(ThreadDumpType(java), "getId", "()J"),
             java.CallStatic(java.Class("jdk/jfr/internal/JVM"), "counterTime", "()J"),
             {.j = kAtInterval}});
  });
  return java.status();
}

bool FlightRecorder::DumpsThreadsWithChunks() {
  JavaCalls java(env_);
  jobject type = ThreadDumpType(java);
  return java.Call(type, "isEnabled", "()Z").z != JNI_FALSE &&
         java.Call(type, "isBeginChunk", "()Z").z != JNI_FALSE;
}

uint64_t FlightRecorder::MaxChunkSize() {
  JavaCalls java(env_);
  return java.CallStatic(java.Class(kOptionsClass), "getMaxChunkSize", "()J").j;
}

Status FlightRecorder::SetMaxChunkSize(uint64_t size) {
  JavaCalls java(env_);
  java.CallStatic(java.Class(kOptionsClass), "setMaxChunkSize", "(J)V",
                  {{.j = static_cast<jlong>(size)}});
  return java.status();
}

}  // namespace jfrview
