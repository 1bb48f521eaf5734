// FlightRecorder: making the newest events readable, and finding where they are.
#include <algorithm>

#include <absl/strings/match.h>
#include <absl/time/clock.h>

#include "agent/deleted_chunk.h"
#include "agent/flight_recorder.h"
#include "agent/health.h"
#include "base/budget.h"
#include "base/lists.h"

namespace jfrview {
namespace {

jobject TheMetadataRepository(JavaCalls& java) {
  return java
      .CallStatic(java.Class("jdk/jfr/internal/MetadataRepository"), "getInstance",
                  "()Ljdk/jfr/internal/MetadataRepository;")
      .l;
}

// JDK 8 notices a new chunk only if a string is pooled during it. After two rotations without one,
// events would refer to strings that their chunk lacks, in the user's dumps too.
void SettleStringPool(JavaCalls& java) {
  java.CallStatic(java.Class("jdk/jfr/internal/StringPool"), "addString", "(Ljava/lang/String;)J",
                  {{.l = java.NewString("jfrview")}});
}

// Without the paths to their roots, which would walk the whole heap.
void EmitOldObjects(JavaCalls& java, jobject recorder) {
  jobject without_paths = java.CallStatic(java.Class("java/lang/Boolean"), "valueOf",
                                          "(Z)Ljava/lang/Boolean;", {{.z = JNI_FALSE}})
                              .l;
  java.CallStatic(java.Class("jdk/jfr/internal/OldObjectSample"), "emit",
                  "(Ljava/util/List;Ljava/lang/Boolean;)V",
                  {{.l = java.CallGetter(recorder, "getRecordings")}, {.l = without_paths}});
}

}  // namespace

// Not by JVMTI's ResourceExhausted, for which HotSpot prints a line at each OutOfMemoryError.
bool FlightRecorder::IsHeapFull() {
  constexpr jlong kLeastHeadroom = 16 << 20;
  if (Uptime() < heap_is_short_until_) return true;
  JavaCalls java(jni_, jvmti_);
  jobject runtime =
      java.CallStatic(java.Class("java/lang/Runtime"), "getRuntime", "()Ljava/lang/Runtime;").l;
  const jlong most = java.Call(runtime, "maxMemory", "()J").j;
  const jlong used =
      java.Call(runtime, "totalMemory", "()J").j - java.Call(runtime, "freeMemory", "()J").j;
  return !java.status().ok() || most - used < std::min(kLeastHeadroom, most / 20);
}

bool FlightRecorder::IsShuttingDown() {
  JavaCalls java(jni_, jvmti_);
  // It is taken away when the hooks start.
  return java.StaticObjectField(java.Class("java/lang/ApplicationShutdownHooks"), "hooks") ==
             nullptr &&
         java.status().ok();
}

void FlightRecorder::FlushWithoutHeap() {
  JavaCalls java(jni_, jvmti_);
  if (can_flush_ && was_writing_) java.Call(TheMetadataRepository(java), "flush", "()V");
}

// True if it has rotated.
bool FlightRecorder::Publish(JavaCalls& java, jobject recorder, jobject chunk,
                             Preparation preparation, bool may_rotate) {
  if (!may_rotate && !can_flush_) return false;
  if (preparation.emit_old_objects) EmitOldObjects(java, recorder);
  std::vector<std::string> paths = {java.ToString(java.CallGetter(chunk, "getFile"))};
  if (!can_flush_) paths.push_back(java.ToString(java.ObjectField(chunk, "unFinishedFile")));
  if (!java.status().ok()) return false;
  const std::optional<DeletedChunk> deleted =
      may_rotate ? DeletedChunk::StandIn(paths) : std::nullopt;
  if (can_flush_ && !deleted && !(preparation.close_chunk && may_rotate)) {
    java.Call(TheMetadataRepository(java), "flush", "()V");
    return false;
  }
  java.Call(recorder, "rotateDisk", "()V");
  if (java_version_ == 8) SettleStringPool(java);
  if (deleted && java.status().ok()) {
    deleted->Restore();
    ReportProblem(
        Concern::kRepository,
        fmt::format("the open chunk {} was deleted, so dumps lack its events", paths.front()));
  }
  return true;
}

// These are internals of jdk.jfr, alike from 8 to 25. The public way, a snapshot, also emits
// old-object samples, and walks the whole heap if any recording has path-to-gc-roots.
StatusOr<FlightRecorder::Survey> FlightRecorder::Look(std::optional<Preparation> preparation,
                                                      bool may_rotate) {
  Survey survey;
  JavaCalls java(jni_, jvmti_);
  if (!IsInitialized(java)) {
    RETURN_IF_ERROR(java.status());
    return survey;
  }
  jobject recorder = PlatformRecorder(java);
  // Looking a class up takes heap the first time, which FlushWithoutHeap must not.
  TheMetadataRepository(java);
  java.Synchronized(recorder, [&] {
    jobject chunk = java.ObjectField(recorder, "currentChunk");
    FindOwnRecording(java, survey.census);
    was_writing_ = survey.writing = chunk != nullptr;
    if (survey.writing && preparation && !IsShuttingDown())
      survey.rotated = Publish(java, recorder, chunk, *preparation, may_rotate);
    const std::string current =
        java.ToString(java.CallGetter(TheRepository(java), "getRepositoryPath"));
    if (!current.empty()) survey.directories.push_back(current);
    // A repository that moves leaves its chunks behind. On 8 and 11 the open chunk stays too, and
    // shows up in the list only when it is closed.
    if (!can_flush_ || current != last_repository_)
      AddChunkDirectories(java, recorder, survey.directories);
    if (java.status().ok()) last_repository_ = current;
  });
  if (absl::StrContains(java.status().message(), "OutOfMemoryError"))
    heap_is_short_until_ = Uptime() + absl::Seconds(10);
  RETURN_IF_ERROR(java.status());
  survey.zone = ZoneOfJvm();
  return survey;
}

void FlightRecorder::AddChunkDirectories(JavaCalls& java, jobject recorder,
                                         std::vector<std::string>& directories) {
  jobject chunks = java.Call(recorder, "makeChunkList",
                             "(Ljava/time/Instant;Ljava/time/Instant;)Ljava/util/List;",
                             {{.l = nullptr}, {.l = nullptr}})
                       .l;
  const jint count = java.Call(chunks, "size", "()I").i;
  for (jint i = 0; i < count; ++i) {
    JavaCalls one(jni_, jvmti_);
    jobject chunk = one.Call(chunks, "get", "(I)Ljava/lang/Object;", {{.i = i}}).l;
    const std::string file = one.ToString(one.CallGetter(chunk, "getFile"));
    const std::string directory = file.substr(0, file.rfind('/'));
    if (!directory.empty()) AddIfNew(directories, directory);
  }
}

// The recorder has already made the JVM settle on a zone, to name its files.
std::optional<absl::TimeZone> FlightRecorder::ZoneOfJvm() {
  JavaCalls java(jni_, jvmti_);
  const absl::Time now = absl::Now();
  jobject zone =
      java.CallStatic(java.Class("java/util/TimeZone"), "getDefault", "()Ljava/util/TimeZone;").l;
  const std::string id = java.ToString(java.Call(zone, "getID", "()Ljava/lang/String;").l);
  const int offset =
      java.Call(zone, "getOffset", "(J)I", {{.j = absl::ToUnixMillis(now)}}).i / 1000;
  if (!java.status().ok()) return std::nullopt;
  // Java has its own zone data, and a container often has no other.
  absl::TimeZone named;
  return absl::LoadTimeZone(id, &named) && named.At(now).offset == offset
             ? named
             : absl::FixedTimeZone(offset);
}

}  // namespace jfrview
