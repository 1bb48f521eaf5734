#include "agent/flight_recorder.h"

#include <algorithm>
#include <cerrno>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/time/clock.h>

#include <charconv>
#include "agent/deleted_chunk.h"
#include "agent/health.h"
#include "base/budget.h"
#include "base/file.h"

namespace jfrview {
namespace {

constexpr const char* kRecorderClass = "jdk/jfr/FlightRecorder";
// Event streaming, and the flush with it, came in JDK 14.
constexpr int kFirstFlushingJdk = 14;

jobject TheRepository(JavaCalls& java) {
  return java
      .CallStatic(java.Class("jdk/jfr/internal/Repository"), "getRepository",
                  "()Ljdk/jfr/internal/Repository;")
      .l;
}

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

FlightRecorder::FlightRecorder(JNIEnv* jni, jvmtiEnv* jvmti, int java_version)
    : jni_(jni),
      jvmti_(jvmti),
      java_version_(java_version),
      can_flush_(java_version >= kFirstFlushingJdk) {
  JavaCalls java(jni_, jvmti_);
  if (java.Class(kRecorderClass) == nullptr) {
    availability_ = absl::UnavailableError(fmt::format(
        "this JVM has no flight recorder, the module jdk.jfr ({})", java.status().message()));
  }
}

bool FlightRecorder::IsInitialized(JavaCalls& java) const {
  return java.CallStatic(java.Class(kRecorderClass), "isInitialized", "()Z").z != JNI_FALSE;
}

// Straight to the MBean. Asking the platform MBeanServer for it would start java.util.logging,
// before an application server has put its own LogManager in place.
StatusOr<std::string> FlightRecorder::RunDiagnosticCommand(const std::string& command) {
  JavaCalls java(jni_, jvmti_);
  const char* provider = "sun/management/ManagementFactoryHelper";
  if (java_version_ > 8) {
    // It loads the native library.
    java.Class("com/sun/management/internal/PlatformMBeanProviderImpl");
    provider = "com/sun/management/internal/DiagnosticCommandImpl";
  }
  jobject bean = java.CallStatic(java.Class(provider), "getDiagnosticCommandMBean",
                                 "()Lcom/sun/management/DiagnosticCommandMBean;")
                     .l;
  if (!java.status().ok()) {
    return absl::UnavailableError(
        fmt::format("the module jdk.management is not available ({})", java.status().message()));
  }
  const std::string output = java.ToString(java.Call(bean, "executeDiagnosticCommand",
                                                     "(Ljava/lang/String;)Ljava/lang/String;",
                                                     {{.l = java.NewString(command)}})
                                               .l);
  RETURN_IF_ERROR(java.status());
  return std::string(absl::StripAsciiWhitespace(output));
}

Status FlightRecorder::Configure(const AgentOptions& options) {
  std::string settings;
  if (!options.repository.empty())
    settings += fmt::format(" repositorypath=\"{}\"", options.repository);
  if (options.stack_depth != 0) settings += fmt::format(" stackdepth={}", options.stack_depth);
  if (settings.empty()) return OkStatus();
  if (JavaCalls java(jni_, jvmti_); IsInitialized(java)) {
    ReportProblem(
        Concern::kOptions,
        "the options repository and stackdepth are ignored: they hold for the whole JVM, and its "
        "flight recorder already runs");
    return OkStatus();
  }
  ASSIGN_OR_RETURN(const std::string output, RunDiagnosticCommand("JFR.configure" + settings));
  // It echoes each setting that it has taken, and otherwise says why not.
  const bool taken = options.repository.empty() || absl::StrContains(output, "Repository path:");
  return taken ? OkStatus() : absl::UnavailableError(output);
}

Status FlightRecorder::StartRecording(const AgentOptions& options, const std::string& kept_path) {
  std::string command = fmt::format("JFR.start name=jfrview disk=true settings=\"{}\" maxsize={}",
                                    options.settings, options.max_size);
  // JFR takes an age of zero literally, and would keep nothing.
  if (options.max_age != absl::ZeroDuration()) {
    command += fmt::format(" maxage={}s",
                           absl::ToInt64Seconds(absl::Ceil(options.max_age, absl::Seconds(1))));
  }
  if (!kept_path.empty()) command += fmt::format(" dumponexit=true filename=\"{}\"", kept_path);
  ASSIGN_OR_RETURN(const std::string output, RunDiagnosticCommand(command));
  constexpr std::string_view kStarted = "Started recording ";
  const size_t at = output.find(kStarted);
  if (at == std::string::npos) return absl::UnavailableError(output);
  std::from_chars(&output[at + kStarted.size()], output.data() + output.size(), own_id_);
  return OkStatus();
}

bool FlightRecorder::HasRepository() {
  const StatusOr<Survey> survey = Look(std::nullopt, false);
  return !survey.ok() || !survey->directories.empty();
}

bool FlightRecorder::PreservesRepository() {
  return absl::StrContains(RunDiagnosticCommand("JFR.configure").value_or(""),
                           "Preserve repository: true");
}

jobject FlightRecorder::PlatformRecorder(JavaCalls& java) const {
  return java.ObjectField(
      java.CallStatic(java.Class(kRecorderClass), "getFlightRecorder", "()Ljdk/jfr/FlightRecorder;")
          .l,
      "internal");
}

StatusOr<std::string> FlightRecorder::RepositoryBase(const std::string& wanted) {
  JavaCalls java(jni_, jvmti_);
  if (!wanted.empty() && !IsInitialized(java)) return wanted;
  jobject base = java.ObjectField(TheRepository(java), "baseLocation");
  if (base == nullptr) {
    base = java.CallStatic(java.Class("java/lang/System"), "getProperty",
                           "(Ljava/lang/String;)Ljava/lang/String;",
                           {{.l = java.NewString("java.io.tmpdir")}})
               .l;
  }
  std::string path = java.ToString(base);
  RETURN_IF_ERROR(java.status());
  return path;
}

// The public Recording, in any state; null once it is closed.
jobject FlightRecorder::FindOwnRecording(JavaCalls& java, Census& census) const {
  if (!IsInitialized(java)) return nullptr;
  jobject all = java.CallGetter(PlatformRecorder(java), "getRecordings");
  jint own = -1;
  for (jint i = 0, count = java.Call(all, "size", "()I").i; i < count; ++i) {
    JavaCalls one(jni_, jvmti_);
    jobject recording = one.Call(all, "get", "(I)Ljava/lang/Object;", {{.i = i}}).l;
    if (one.Call(recording, "getId", "()J").j == own_id_) own = i;
    const bool runs =
        one.ToString(one.Call(recording, "getState", "()Ljdk/jfr/RecordingState;").l) == "RUNNING";
    (own == i ? census.own_runs : census.others_run) |= runs;
  }
  if (own < 0) return nullptr;
  return java
      .Call(java.Call(all, "get", "(I)Ljava/lang/Object;", {{.i = own}}).l, "getRecording",
            "()Ljdk/jfr/Recording;")
      .l;
}

StatusOr<FlightRecorder::Census> FlightRecorder::TakeCensus() {
  JavaCalls java(jni_, jvmti_);
  Census census;
  FindOwnRecording(java, census);
  RETURN_IF_ERROR(java.status());
  return census;
}

Status FlightRecorder::EndRecording(bool keep_chunks) {
  JavaCalls java(jni_, jvmti_);
  Census census;
  jobject recording = FindOwnRecording(java, census);
  if (census.own_runs)
    java.Call(recording, "setDestination", "(Ljava/nio/file/Path;)V", {{.l = nullptr}});
  if (census.own_runs) java.Call(recording, "stop", "()Z");
  if (recording != nullptr && !keep_chunks) java.Call(recording, "close", "()V");
  return java.status();
}

Status FlightRecorder::SetMaxSize(uint64_t size) {
  JavaCalls java(jni_, jvmti_);
  Census census;
  java.Call(FindOwnRecording(java, census), "setMaxSize", "(J)V",
            {{.j = static_cast<jlong>(size)}});
  return java.status();
}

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
    if (!directory.empty() &&
        std::find(directories.begin(), directories.end(), directory) == directories.end()) {
      directories.push_back(directory);
    }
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
