// FlightRecorder: starting, sizing and ending the agent's recording.
#include "agent/recorder/flight_recorder.h"

#include <absl/strings/match.h>

#include "base/lists.h"
#include "store/private_directory.h"

namespace jfrview {
namespace {

constexpr const char* kRecorderClass = "jdk/jfr/FlightRecorder";

std::string SettingIn(JavaCalls& java, jobject map, std::string_view key) {
  return java.ToString(
      java.Call(map, "get", "(Ljava/lang/Object;)Ljava/lang/Object;", {{.l = java.NewString(key)}})
          .l);
}

// `method` is Map's put or replace.
void SetAll(JavaCalls& java, jobject map, const char* method, const Settings& settings) {
  for (const auto& [key, value] : settings) {
    java.Call(map, method, "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
              {{.l = java.NewString(key)}, {.l = java.NewString(value)}});
  }
}

jobject PathOf(JavaCalls& java, const std::string& path) {
  return java
      .Call(java.New("java/io/File", "(Ljava/lang/String;)V", {{.l = java.NewString(path)}}),
            "toPath", "()Ljava/nio/file/Path;")
      .l;
}

void SetDestination(JavaCalls& java, jobject recording, const std::string& path) {
  java.Call(recording, "setDestination", "(Ljava/nio/file/Path;)V",
            {{.l = path.empty() ? nullptr : PathOf(java, path)}});
  java.Call(recording, "setDumpOnExit", "(Z)V", {{.z = static_cast<jboolean>(!path.empty())}});
}

void SetSettings(JavaCalls& java, jobject recording, jobject settings) {
  java.Call(recording, "setSettings", "(Ljava/util/Map;)V", {{.l = settings}});
}

Settings SwitchedOff(const std::vector<std::string_view>& events) {
  Settings settings;
  for (const std::string_view event : events)
    settings.emplace_back(fmt::format("{}#enabled", event), "false");
  return settings;
}

}  // namespace

bool IsShuttingDown(const JavaEnv& env) {
  JavaCalls java(env);
  // It is taken away when the hooks start.
  return java.StaticObjectField(java.Class("java/lang/ApplicationShutdownHooks"), "hooks") ==
             nullptr &&
         java.status().ok();
}

Status FlightRecorder::CheckAvailable() {
  if (availability_) return *availability_;
  JavaCalls java(env_);
  java.Class(kRecorderClass);
  if (absl::StrContains(java.status().message(), "OutOfMemoryError")) return java.status();
  availability_ = java.status().ok()
                      ? OkStatus()
                      : absl::UnavailableError(fmt::format(
                            "this JVM has no flight recorder, which needs the module jdk.jfr ({})",
                            java.status().message()));
  return *availability_;
}

bool FlightRecorder::IsInitialized(JavaCalls& java) {
  return java.CallStatic(java.Class(kRecorderClass), "isInitialized", "()Z").z != JNI_FALSE;
}

jobject FlightRecorder::TheRecorder(JavaCalls& java) {
  return java
      .CallStatic(java.Class(kRecorderClass), "getFlightRecorder", "()Ljdk/jfr/FlightRecorder;")
      .l;
}

// Asking for it takes a lock that listeners hold while they wait for the recorder's. So it is asked
// once, and nothing that tells the listeners may be called while the recorder is locked.
jobject FlightRecorder::PlatformRecorder(JavaCalls& java) {
  if (platform_recorder_ == nullptr)
    platform_recorder_ = env_.jni->NewGlobalRef(java.ObjectField(TheRecorder(java), "internal"));
  return platform_recorder_;
}

// Its methods became static in JDK 22.
jvalue FlightRecorder::CallJvm(JavaCalls& java, const char* name, const std::string& signature,
                               std::initializer_list<jvalue> arguments) {
  jclass jvm = java.Class("jdk/jfr/internal/JVM");
  const std::string getter = java.SignatureOf(jvm, "getJVM");
  return getter.empty()
             ? java.CallStatic(jvm, name, signature, arguments)
             : java.Call(java.CallStatic(jvm, "getJVM", getter).l, name, signature, arguments);
}

Status FlightRecorder::ReadSettings(const RecordingSettings& settings) {
  if (settings_ != nullptr) return OkStatus();
  JavaCalls java(env_);
  jobject map = java.New("java/util/LinkedHashMap");
  if (!settings.base.empty()) {
    jobject file = java.CallStatic(java.Class("jdk/jfr/internal/jfc/JFC"), "createKnown",
                                   "(Ljava/lang/String;)Ljdk/jfr/Configuration;",
                                   {{.l = java.NewString(settings.base)}})
                       .l;
    java.Call(map, "putAll", "(Ljava/util/Map;)V", {{.l = java.CallGetter(file, "getSettings")}});
  }
  SetAll(java, map, "replace", settings.changes);
  if (!java.status().ok())
    return DataError("cannot read the settings '{}': {}", settings.base, java.status().message());
  settings_ = env_.jni->NewGlobalRef(map);
  yields_ = !settings.is_users_own;
  return OkStatus();
}

jobject FlightRecorder::SettingsWith(JavaCalls& java, const Settings& more) const {
  jobject map = java.New("java/util/LinkedHashMap", "(Ljava/util/Map;)V", {{.l = settings_}});
  SetAll(java, map, "put", SwitchedOff(left_out_));
  SetAll(java, map, "put", more);
  return map;
}

StatusOr<bool> FlightRecorder::Initialize(const std::string& repository, int stack_depth) {
  JavaCalls java(env_);
  if (IsInitialized(java)) return false;
  if (stack_depth != 0) {
    java.CallStatic(java.Class("jdk/jfr/internal/Options"), "setStackDepth",
                    "(Ljava/lang/Integer;)V",
                    {java.CallStatic(java.Class("java/lang/Integer"), "valueOf",
                                     "(I)Ljava/lang/Integer;", {{.i = stack_depth}})});
  }
  if (!repository.empty()) {
    RETURN_IF_ERROR(MakePrivateDirectories(repository));
    jobject path = PathOf(java, repository);
    const std::string signature =
        java.SignatureOf(java.Class("jdk/jfr/internal/Repository"), "setBasePath");
    if (absl::StrContains(signature, "SafePath")) {
      path = java.New("jdk/jfr/internal/SecuritySupport$SafePath", "(Ljava/nio/file/Path;)V",
                      {{.l = path}});
    }
    java.Call(TheRepository(java), "setBasePath", signature, {{.l = path}});
  }
  // As JFR.start does. The JDK's event classes are then instrumented as they load, which spares
  // the pause of changing them later.
  CallJvm(java, "setForceInstrumentation", "(Z)V", {{.z = JNI_TRUE}});
  TheRecorder(java);
  JavaCalls always(env_);
  CallJvm(always, "setForceInstrumentation", "(Z)V", {{.z = JNI_FALSE}});
  RETURN_IF_ERROR(java.status());
  return true;
}

// Not through JFR.start, which needs jdk.management and can print its arguments.
Status FlightRecorder::StartRecording(const Limits& limits) {
  JavaCalls java(env_);
  jobject recording = java.New("jdk/jfr/Recording");
  own_id_ = java.Call(recording, "getId", "()J").j;
  java.Call(recording, "setName", "(Ljava/lang/String;)V", {{.l = java.NewString("jfrview")}});
  java.Call(recording, "setToDisk", "(Z)V", {{.z = JNI_TRUE}});
  java.Call(recording, "setMaxSize", "(J)V", {{.j = static_cast<jlong>(limits.max_size)}});
  // JFR takes an age of zero literally, and would keep nothing.
  if (limits.max_age != absl::ZeroDuration()) {
    const jlong seconds = absl::ToInt64Seconds(absl::Ceil(limits.max_age, absl::Seconds(1)));
    java.Call(recording, "setMaxAge", "(Ljava/time/Duration;)V",
              {java.CallStatic(java.Class("java/time/Duration"), "ofSeconds",
                               "(J)Ljava/time/Duration;", {{.j = seconds}})});
  }
  SetDestination(java, recording, limits.kept_path);
  RecordingStatus recordings;
  FindOwnRecording(java, recordings);
  if (yields_) left_out_ = recordings.unwanted;
  const bool would_dump = SettingIn(java, settings_, "jdk.ThreadDump#enabled") == "true";
  const bool holds_back = recordings.others_run || (would_dump && !limits.may_dump_threads);
  // Starting ends a chunk, applies the settings anew, and begins one. When settings are merged, a
  // period wins over "with each chunk".
  const Settings no_dump = {{"jdk.ThreadDump#enabled", "true"}, {"jdk.ThreadDump#period", "1 d"}};
  SetSettings(java, recording, SettingsWith(java, holds_back ? no_dump : Settings()));
  const bool was_enabled = SwitchThreadDumps(java, false);
  java.Call(recording, "start", "()V");
  if (holds_back) SetSettings(java, recording, SettingsWith(java, {}));
  if (JavaCalls always(env_); !java.status().ok() && was_enabled) SwitchThreadDumps(always, true);
  return java.status();
}

// The public Recording, in any state; null once it is closed.
jobject FlightRecorder::FindOwnRecording(JavaCalls& java, RecordingStatus& recordings) {
  if (!IsInitialized(java)) return nullptr;
  jobject all = java.CallGetter(PlatformRecorder(java), "getRecordings");
  jint own = -1;
  for (jint i = 0, count = java.Call(all, "size", "()I").i; i < count; ++i) {
    JavaCalls one(env_);
    jobject recording = one.Call(all, "get", "(I)Ljava/lang/Object;", {{.i = i}}).l;
    if (one.Call(recording, "getId", "()J").j == own_id_) own = i;
    if (one.ToString(one.CallGetter(recording, "getState")) != "RUNNING") continue;
    (own == i ? recordings.own_runs : recordings.others_run) = true;
    if (own == i || !yields_) continue;
    jobject settings = one.CallGetter(recording, "getSettings");
    for (const std::string_view event : kSensitiveEvents) {
      if (SettingIn(one, settings, fmt::format("{}#enabled", event)) == "false")
        AddIfNew(recordings.unwanted, event);
    }
  }
  if (own < 0) return nullptr;
  return java
      .Call(java.Call(all, "get", "(I)Ljava/lang/Object;", {{.i = own}}).l, "getRecording",
            "()Ljdk/jfr/Recording;")
      .l;
}

StatusOr<FlightRecorder::RecordingStatus> FlightRecorder::GetRecordingStatus() {
  JavaCalls java(env_);
  RecordingStatus recordings;
  FindOwnRecording(java, recordings);
  RETURN_IF_ERROR(java.status());
  return recordings;
}

Status FlightRecorder::YieldTo(const RecordingStatus& recordings) {
  if (!recordings.own_runs || recordings.unwanted == left_out_) return OkStatus();
  left_out_ = recordings.unwanted;
  JavaCalls java(env_);
  RecordingStatus now;
  SetSettings(java, FindOwnRecording(java, now), SettingsWith(java, {}));
  return java.status();
}

Status FlightRecorder::EndRecording(bool keep_chunks) {
  JavaCalls java(env_);
  RecordingStatus recordings;
  jobject recording = FindOwnRecording(java, recordings);
  if (recordings.own_runs) SetDestination(java, recording, "");
  if (recordings.own_runs) java.Call(recording, "stop", "()Z");
  if (recording != nullptr && !keep_chunks) java.Call(recording, "close", "()V");
  return java.status();
}

Status FlightRecorder::SetMaxSize(uint64_t size) {
  JavaCalls java(env_);
  RecordingStatus recordings;
  java.Call(FindOwnRecording(java, recordings), "setMaxSize", "(J)V",
            {{.j = static_cast<jlong>(size)}});
  return java.status();
}

Status FlightRecorder::SetKeptPath(const std::string& path) {
  JavaCalls java(env_);
  RecordingStatus recordings;
  SetDestination(java, FindOwnRecording(java, recordings), path);
  return java.status();
}

}  // namespace jfrview
