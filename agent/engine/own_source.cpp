#include "agent/engine/own_source.h"

#include <unistd.h>

#include <atomic>

#include <absl/cleanup/cleanup.h>
#include <absl/time/clock.h>

#include "agent/runtime/health.h"
#include "agent/runtime/threads.h"
#include "base/cgroups.h"
#include "base/text.h"
#include "parser/recording/window.h"
#include "protocol/agent_options.h"
#include "store/open_history.h"

namespace jfrview {
namespace {

// The processors are the application's.
constexpr int kMaxThreads = 2;
constexpr uint64_t kMemoryForThreads = 64 << 20;

// Why the newest events are not on disk.
std::string ReasonForAge(const LiveState& state) {
  if (state.heap_is_full && (state.delay == Delay::kNone || state.delay == Delay::kNoAnswer))
    return DescribeDelay(Delay::kHeapFull);
  if (state.delay == Delay::kRotatedRecently)
    return DescribeDelay(state.delay, absl::FormatDuration(kShortestRotationPeriod));
  const Status& cause = state.delay == Delay::kNotWriting ? state.start_failure : state.failure;
  return DescribeDelay(state.delay, cause.message());
}

bool IsSick(const LiveState& state) {
  return state.heap_is_full || state.delay == Delay::kNoAnswer;
}

Stall::Cause CauseOfStall(const LiveState& state) {
  if (IsSick(state)) return Stall::Cause::kJvmIsSick;
  return state.delay == Delay::kNotWriting ? Stall::Cause::kNotRecording : Stall::Cause::kHeldBack;
}

Status NoData(const LiveState& state, const Notes& notes) {
  std::string message;
  if (state.delay == Delay::kNotWriting) {
    message = fmt::format(
        "no recording is being written to disk. Start one with: jcmd {} JFR.start", getpid());
    if (!state.start_failure.ok()) {
      message +=
          "\nThe agent's own recording is not running: " + Printable(state.start_failure.message());
    }
  } else {
    message = "there is no data to read: " + ReasonForAge(state);
  }
  if (!notes.empty()) message += "\n" + notes.front().message;
  return DataError("{}", message);
}

}  // namespace

Source SourceOfOwnHistory(const LiveState& state) {
  return {.live_now = absl::Now(),
          .zone = state.zone ? *state.zone : absl::LocalTimeZone(),
          .is_own_jvm = true,
          .name = std::to_string(getpid())};
}

StatusOr<History> OpenOwnHistory(const std::string& folder) {
  if (folder.empty()) return OpenHistory({});
  // A store may well be on a network. While one reader hangs there, no other is started.
  static std::atomic<bool> is_opening = false;
  Status failure =
      DataError("the store's disk does not answer, or no thread could be started to read it");
  const auto history = std::make_shared<StatusOr<History>>(failure);
  const bool has_ended = RunWithDeadline("jfrview-store", absl::Seconds(3), [history, folder] {
    if (is_opening.exchange(true)) return;
    const absl::Cleanup done = [] { is_opening = false; };
    *history = OpenHistory({.services = {folder}});
  });
  if (!has_ended) return failure;
  return std::move(*history);
}

StatusOr<Source> OpenOwnSource(const LiveState& state, bool only_threads, const Budget& budget) {
  Source source = SourceOfOwnHistory(state);
  const absl::Time now = source.live_now.value_or(absl::Now());
  if (budget.memory() >= kMemoryForThreads)
    source.threads = std::min(UsableProcessors(), kMaxThreads);
  ASSIGN_OR_RETURN(source.recording, OpenRepository(state.directories, budget, &source.samples));
  if (source.recording.chunks.empty() && only_threads) source.recording = source.samples;
  if (source.recording.chunks.empty()) return NoData(state, source.recording.notes);

  const absl::Duration age = now - absl::FromUnixNanos(EndOfData(source.recording.chunks));
  Freshness freshness = Freshness::Of(age, state.delay != Delay::kNone,
                                      {CauseOfStall(state), ReasonForAge(state), "/proc/self"});
  // Of a JVM that is well, the span in the footer says enough.
  if (freshness.stall || state.heap_is_full) source.notes.push_back(std::move(freshness.note));
  source.stall = std::move(freshness.stall);
  AddAgentsPart(ReportOf(state), source);
  return source;
}

AgentReport ReportOf(const LiveState& state) {
  return {.starting = state.delay == Delay::kStarting,
          .writing = state.delay != Delay::kStarting && state.delay != Delay::kNotWriting,
          .sick = IsSick(state),
          .stale_because = state.delay == Delay::kNone ? "" : ReasonForAge(state),
          .start_failure = std::string(state.start_failure.message()),
          .directories = state.directories,
          .problems = CurrentProblems(),
          .withheld = state.withheld,
          .facts = state.facts};
}

}  // namespace jfrview
