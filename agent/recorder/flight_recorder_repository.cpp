// FlightRecorder: where the data is.
#include <absl/time/clock.h>

#include "agent/jvm/biased_locks.h"
#include "agent/recorder/flight_recorder.h"
#include "base/file.h"
#include "base/lists.h"

namespace jfrview {
namespace {

void AddChunkDirectories(JavaCalls& java, jobject recorder, std::vector<std::string>& directories) {
  jobject chunks = java.Call(recorder, "makeChunkList",
                             "(Ljava/time/Instant;Ljava/time/Instant;)Ljava/util/List;",
                             {{.l = nullptr}, {.l = nullptr}})
                       .l;
  java.ForEach(chunks, [&](JavaCalls& one, jobject chunk) {
    const std::string file = one.ToString(one.CallGetter(chunk, "getFile"));
    if (!file.empty()) AddIfNew(directories, DirectoryOf(file));
  });
}

}  // namespace

jobject FlightRecorder::TheRepository(JavaCalls& java) {
  return java
      .CallStatic(java.Class("jdk/jfr/internal/Repository"), "getRepository",
                  "()Ljdk/jfr/internal/Repository;")
      .l;
}

StatusOr<std::string> FlightRecorder::RepositoryBase(const std::string& wanted) {
  JavaCalls java(env_);
  // This comes first in each of the JDK's own ways into the recorder. A thread that initialised
  // those classes in another order could deadlock with one that runs a JFR command.
  java.Class("jdk/jfr/internal/JVMSupport");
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

// JFR has only chosen the name so far. It would make the directory open to all, and whoever opened
// the first chunk in the moment before a chmod could read all that is written to it.
Status FlightRecorder::OpenRepository(absl::FunctionRef<StatusOr<bool>(const std::string&)> make) {
  JavaCalls java(env_);
  StatusOr<bool> made = false;
  java.Synchronized(PlatformRecorder(java), [&] {
    const std::string path =
        java.ToString(java.CallGetter(TheRepository(java), "getRepositoryPath"));
    if (java.status().ok()) made = make(path);
    if (!made.value_or(false)) return;
    jobject text = java.NewString(path);
    CallJvm(java, "setRepositoryLocation", "(Ljava/lang/String;)V", {{.l = text}});
    if (!can_flush()) return;
    // Event streams find the repository by this.
    java.CallStatic(java.Class("java/lang/System"), "setProperty",
                    "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
                    {{.l = java.NewString("jdk.jfr.repository")}, {.l = text}});
  });
  RETURN_IF_ERROR(java.status());
  return made.status();
}

StatusOr<std::optional<std::vector<std::string>>> FlightRecorder::TakeOverCleanUp() {
  JavaCalls java(env_);
  jclass options = java.Class("jdk/jfr/internal/Options");
  if (!java.SignatureOf(options, "getPreserveRepository").empty() &&
      java.CallStatic(options, "getPreserveRepository", "()Z").z != JNI_FALSE)
    return std::nullopt;
  std::vector<std::string> paths;
  jobject repository = TheRepository(java);
  java.Synchronized(repository, [&] {
    jobject all = java.ObjectField(repository, "cleanupDirectories");
    java.ForEach(all, [&](JavaCalls& one, jobject path) { paths.push_back(one.ToString(path)); });
    java.Call(all, "clear", "()V");
  });
  RETURN_IF_ERROR(java.status());
  return paths;
}

StatusOr<FlightRecorder::RepositoryStatus> FlightRecorder::GetRepositoryStatus() {
  RepositoryStatus status;
  JavaCalls java(env_);
  if (!IsInitialized(java)) {
    RETURN_IF_ERROR(java.status());
    return status;
  }
  jobject recorder = PlatformRecorder(java);
  // Loading a class takes heap, which Flush must not.
  java.Class("jdk/jfr/internal/MetadataRepository");
  java.Synchronized(recorder, [&] {
    jobject chunk = java.ObjectField(recorder, "currentChunk");
    was_writing_ = status.writing = chunk != nullptr;
    // Listing the chunks hashes them, and JFR locks them on several threads.
    ExemptFromBias(env_, chunk);
    FindOwnRecording(java, status.recordings);
    const std::string current =
        java.ToString(java.CallGetter(TheRepository(java), "getRepositoryPath"));
    if (!current.empty()) status.directories.push_back(current);
    // A repository that moves leaves its chunks behind. On 8 and 11 the open chunk stays too, and
    // shows up in the list only when it is closed.
    if (!can_flush() || current != last_repository_)
      AddChunkDirectories(java, recorder, status.directories);
    if (java.status().ok()) last_repository_ = current;
  });
  RETURN_IF_ERROR(java.status());
  status.zone = ZoneOfJvm();
  return status;
}

// The recorder has already made the JVM settle on a zone, to name its files.
std::optional<absl::TimeZone> FlightRecorder::ZoneOfJvm() {
  JavaCalls java(env_);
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
