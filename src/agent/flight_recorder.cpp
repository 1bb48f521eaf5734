// FlightRecorder: starting, sizing and ending the agent's recording.
#include "agent/flight_recorder.h"

#include <charconv>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "agent/health.h"

namespace jfrview {
namespace {

constexpr const char* kRecorderClass = "jdk/jfr/FlightRecorder";
// Event streaming, and the flush with it, came in JDK 14.
constexpr int kFirstFlushingJdk = 14;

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

jobject FlightRecorder::TheRepository(JavaCalls& java) {
  return java
      .CallStatic(java.Class("jdk/jfr/internal/Repository"), "getRepository",
                  "()Ljdk/jfr/internal/Repository;")
      .l;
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

}  // namespace jfrview
