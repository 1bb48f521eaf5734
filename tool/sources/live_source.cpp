#include "tool/sources/live_source.h"

#include <algorithm>

#include "base/lists.h"
#include "parser/recording/window.h"
#include "store/dead_repositories.h"
#include "tool/sources/attach_client.h"
#include "tool/sources/jvm_facts.h"
#include "tool/sources/service_of_command.h"

namespace jfrview {
namespace {

// The agent itself waits 0.75 s for a JVM that is stuck.
constexpr absl::Duration kAgentPatience = absl::Milliseconds(1500);
// On JDK 8 and 11 the agent closes a chunk each minute unasked.
constexpr absl::Duration kLongestUnaskedRotation = absl::Seconds(75);
constexpr absl::Duration kLongestUnaskedFlush = absl::Seconds(3);

std::string ReasonForAge(const LiveJvm& jvm, const Recording& recording) {
  if (jvm.process.stopped) return DescribeDelay(Delay::kStopped);
  if (jvm.report.ok() && !jvm.report->stale_because.empty())
    return DescribeDelay(Delay::kReported, jvm.report->stale_because);
  if (jvm.open_chunks.empty()) return DescribeDelay(Delay::kNotWriting);
  if (!jvm.shows_only_closed_chunks)
    return DescribeDelay(recording.chunks.empty() ? Delay::kNeverFlushed : Delay::kNotFlushed);
  return jvm.has_agent ? DescribeDelay(Delay::kAgentFailed, jvm.report.status().message())
                       : DescribeDelay(Delay::kNoAgent, std::to_string(jvm.process.pid));
}

}  // namespace

StatusOr<LiveJvm> LiveJvm::Inspect(const Process& process, std::optional<Preparation> preparation) {
  if (process.own_pid == Process::kUnknownPid) return process.Unreadable();
  LiveJvm jvm{process, HasAgent(process)};
  jvm.is_refreshed = preparation && preparation->contact == Preparation::Contact::kRefresh;
  if (jvm.has_agent && preparation && preparation->contact != Preparation::Contact::kNone &&
      !process.stopped)
    jvm.report = AskAgent(
        process, preparation->only_history || !jvm.is_refreshed ? std::nullopt : preparation,
        kAgentPatience * (preparation->find_roots ? 3 : 1));
  StatusOr<std::vector<OpenChunk>> open = FindOpenChunks(process.ProcPath(), process.own_pid);
  // Root without SYS_PTRACE can list the descriptors, but not read them.
  if (!open.ok() || ReadLink(process.ProcPath("root")).empty()) return process.Unreadable();
  jvm.open_chunks = *std::move(open);

  const auto add = [&](const std::string& directory) { AddIfNew(jvm.directories, directory); };
  for (const OpenChunk& chunk : jvm.open_chunks) {
    add(process.ReachProcTarget(DirectoryOf(chunk.path)));
    jvm.shows_only_closed_chunks |= chunk.path.ends_with(".part");
  }
  if (jvm.report.ok()) {
    for (const std::string& directory : jvm.report->directories) add(process.Reach(directory));
  }
  // A native image has no libjvm.so, but records as HotSpot does.
  if (jvm.directories.empty()) {
    ASSIGN_OR_RETURN(const JvmFacts facts, JvmFacts::Of(process));
    if (facts.library.empty())
      return DataError("process {} ({}) is not a JVM, and writes no flight recording", process.pid,
                       process.name);
  }
  return jvm;
}

Repository LiveJvm::Read(bool hold) const {
  Repository repository;
  for (const std::string& directory : directories) {
    const Status listed = repository.AddDirectory(directory, hold);
    if (!listed.ok() && !absl::IsNotFound(listed))
      repository.recording.notes.push_back(LeftOut(listed));
  }
  for (const OpenChunk& chunk : open_chunks) {
    if (chunk.deleted) repository.AddFile(chunk.descriptor, chunk.path, true);
  }
  DropRepeatedChunks(repository.recording.chunks);
  DropRepeatedChunks(repository.samples.chunks);
  repository.SetProcess({.name = process.ProcPath(), .pid = process.own_pid, .service = Service()});
  return repository;
}

std::string LiveJvm::Service() const {
  for (const std::string& directory : directories) {
    if (std::string marked = ServiceOfRepository(directory); !marked.empty()) return marked;
  }
  const JvmFacts facts = JvmFacts::Of(process).value_or(JvmFacts());
  return ServiceOfCommand(facts.command.empty() ? process.name : facts.command, facts.options);
}

bool LiveJvm::IsOverdue(const Recording& recording, absl::Time now) const {
  return recording.chunks.empty() ||
         now - absl::FromUnixNanos(EndOfData(recording.chunks)) >
             (shows_only_closed_chunks ? kLongestUnaskedRotation : kLongestUnaskedFlush);
}

Status LiveJvm::CheckStore() const {
  if (report.ok() && report->store) return OkStatus();
  if (!has_agent)
    return DataError("JVM {0} has no agent, and so no history. Load it with: jfrview attach {0}",
                     process.pid);
  if (report.ok()) return DataError("the agent in JVM {} keeps no store", process.pid);
  return DataError(
      "JVM {} does not say where its store is, since it is stopped or does not answer. Name the "
      "store's folder instead, which is in the JVM's temporary directory by default",
      process.pid);
}

Status LiveJvm::NoData(const Repository& repository) const {
  const pid_t pid = process.pid;
  if (!repository.recording.notes.empty())
    return DataError("JVM {} has no data that can be read. {}", pid,
                     repository.recording.notes.front().message);
  if (!open_chunks.empty() || (report.ok() && report->starting)) {
    return DataError("JVM {} has no data to read yet: {}", pid,
                     ReasonForAge(*this, repository.recording));
  }
  if (!has_agent) {
    return DataError(
        "JVM {0} writes no recording to disk. Start one with: jfrview attach {0}\nor with: jcmd "
        "{0} JFR.start",
        pid);
  }
  const bool failed = report.ok() && !report->start_failure.empty();
  return DataError(
      "JVM {0} writes no recording to disk. Start one with: jfrview attach {0}{1}", pid,
      failed ? "\nThe agent's own recording is not running: " + report->start_failure : "");
}

Freshness LiveJvm::FreshnessOf(const Recording& recording, absl::Time now) const {
  const absl::Duration age = now - absl::FromUnixNanos(EndOfData(recording.chunks));
  if (has_agent && !is_refreshed && !process.stopped && !IsOverdue(recording, now))
    return Freshness::Current(age);
  const bool held_back =
      process.stopped || (report.ok() ? !report->stale_because.empty() : shows_only_closed_chunks);
  Stall stall{Stall::Cause::kHeldBack, ReasonForAge(*this, recording), process.ProcPath()};
  const bool should_flush = !open_chunks.empty() && !shows_only_closed_chunks;
  if (process.stopped || (report.ok() ? report->sick : should_flush)) {
    stall.cause = Stall::Cause::kJvmIsSick;
  } else if (open_chunks.empty()) {
    stall.cause = Stall::Cause::kNotRecording;
  }
  return Freshness::Of(age, held_back, std::move(stall));
}

}  // namespace jfrview
