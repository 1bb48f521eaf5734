#include "agent/flight_recorder.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/time/clock.h>

#include "agent/log.h"
#include "base/file.h"

namespace jfrview {
namespace {

constexpr const char* kRecorderClass = "jdk/jfr/FlightRecorder";
// Event streaming, and the flush with it, came in JDK 14.
constexpr int kFirstFlushingJdk = 14;

// On JDK 8 and 11 the open chunk is a .part file beside `placeholder`. Closing it after a temp
// cleaner has deleted it throws, and breaks every later dump.
bool IsDeleted(const std::string& placeholder) {
  const StatusOr<File> file = File::Open(placeholder);
  if (file.ok() && file->CurrentSize() > 0) return false;
  const auto names = ListDirectory(placeholder.substr(0, placeholder.rfind('/')));
  if (!names.ok()) return absl::IsNotFound(names.status());
  return std::none_of(names->begin(), names->end(),
                      [](const std::string& name) { return name.ends_with(".part"); });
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
    Log("the options repository and stackdepth are ignored: they hold for the whole JVM, and its "
        "flight recorder already runs");
    return OkStatus();
  }
  ASSIGN_OR_RETURN(const std::string output, RunDiagnosticCommand("JFR.configure" + settings));
  // It echoes each setting that it has taken, and otherwise says why not.
  const bool taken = options.repository.empty() || absl::StrContains(output, "Repository path:");
  return taken ? OkStatus() : absl::UnavailableError(output);
}

Status FlightRecorder::StartRecording(const AgentOptions& options, const std::string& kept_path) {
  RETURN_IF_ERROR(Configure(options));
  std::string command = fmt::format("JFR.start name=jfrview disk=true settings=\"{}\" maxsize={}",
                                    options.settings, options.max_size);
  // JFR takes an age of zero literally, and would keep nothing.
  if (options.max_age != absl::ZeroDuration()) {
    command += fmt::format(" maxage={}s",
                           absl::ToInt64Seconds(absl::Ceil(options.max_age, absl::Seconds(1))));
  }
  if (!kept_path.empty()) command += fmt::format(" dumponexit=true filename=\"{}\"", kept_path);
  ASSIGN_OR_RETURN(const std::string output, RunDiagnosticCommand(command));
  return absl::StrContains(output, "Started recording") ? OkStatus()
                                                        : absl::UnavailableError(output);
}

bool FlightRecorder::HasRepository() {
  const StatusOr<Survey> survey = Look(Publish::kNothing, false);
  return !survey.ok() || !survey->directories.empty();
}

bool FlightRecorder::PreservesRepository() {
  return absl::StrContains(RunDiagnosticCommand("JFR.configure").value_or(""),
                           "Preserve repository: true");
}

// These are internals of jdk.jfr, alike from 8 to 25. The public way, a snapshot, also emits
// old-object samples, and walks the whole heap if any recording has path-to-gc-roots.
StatusOr<FlightRecorder::Survey> FlightRecorder::Look(Publish publish, bool emit_old_objects) {
  Survey survey;
  JavaCalls java(jni_, jvmti_);
  if (!IsInitialized(java)) {
    RETURN_IF_ERROR(java.status());
    return survey;
  }
  jobject recorder = java.ObjectField(
      java.CallStatic(java.Class(kRecorderClass), "getFlightRecorder", "()Ljdk/jfr/FlightRecorder;")
          .l,
      "internal", "Ljdk/jfr/internal/PlatformRecorder;");
  java.Synchronized(recorder, [&] {
    jobject chunk =
        java.ObjectField(recorder, "currentChunk", "Ljdk/jfr/internal/RepositoryChunk;");
    survey.writing = chunk != nullptr;
    if (survey.writing && emit_old_objects) EmitOldObjects(java, recorder);
    if (survey.writing && publish == Publish::kFlush) {
      java.Call(java.CallStatic(java.Class("jdk/jfr/internal/MetadataRepository"), "getInstance",
                                "()Ljdk/jfr/internal/MetadataRepository;")
                    .l,
                "flush", "()V");
    } else if (survey.writing && publish == Publish::kRotate) {
      survey.open_chunk_deleted =
          !can_flush_ && IsDeleted(java.ToString(java.CallGetter(chunk, "getFile")));
      if (!survey.open_chunk_deleted) java.Call(recorder, "rotateDisk", "()V");
    }
    jobject repository = java.CallStatic(java.Class("jdk/jfr/internal/Repository"), "getRepository",
                                         "()Ljdk/jfr/internal/Repository;")
                             .l;
    const std::string current = java.ToString(java.CallGetter(repository, "getRepositoryPath"));
    if (!current.empty()) survey.directories.push_back(current);
    // A repository that moves leaves its chunks behind. On 8 and 11 the open chunk stays too, and
    // shows up in the list only when it is closed.
    if (!can_flush_ || current != last_repository_)
      AddChunkDirectories(java, recorder, survey.directories);
    if (java.status().ok()) last_repository_ = current;
  });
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
