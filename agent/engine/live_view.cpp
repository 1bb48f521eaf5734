#include "agent/engine/live_view.h"

#include <unistd.h>

#include <absl/time/clock.h>

#include "agent/runtime/health.h"
#include "base/cgroups.h"
#include "base/text.h"
#include "parser/recording/window.h"
#include "query/values/value_format.h"
#include "views/answer.h"
#include "views/render/markdown_format.h"
#include "views/request/window_notes.h"
#include "views/run/make_sheets.h"

namespace jfrview {
namespace {

using Freshness = LiveState::Freshness;

// The processors are the application's.
constexpr int kMaxThreads = 2;
constexpr uint64_t kMemoryForThreads = 64 << 20;

// Why the newest events are not on disk.
std::string ReasonForAge(const LiveState& state) {
  switch (state.freshness) {
    case Freshness::kFresh:
      return state.heap_is_full ? "the heap is full"
                                : "the newest chunk is missing from the repository";
    case Freshness::kStarting:
      return "the agent's recording is still starting";
    case Freshness::kNotWriting:
      return state.start_failure.ok() ? "no recording is running"
                                      : Printable(state.start_failure.message());
    case Freshness::kRotatedRecently:
      return fmt::format(
          "this JDK must close a chunk to show it, which jfrview asks for at most every {}",
          absl::FormatDuration(kShortestRotationPeriod));
    case Freshness::kRotationForbidden:
      return "this JDK must close a chunk to show it, which the agent option rotate=false forbids";
    case Freshness::kOverBudget:
      return "this JDK must close a chunk to show it, and " + Printable(state.failure.message());
    case Freshness::kHeapFull:
      return "this JDK must close a chunk to show it, which is unsafe while the heap is full";
    case Freshness::kNoRoomForChunk:
      return "this JDK must close a chunk to show it, which is unsafe: " +
             Printable(state.failure.message());
    case Freshness::kNoAnswer:
      break;
  }
  if (state.heap_is_full) return "the heap is full";
  if (state.failure.ok()) return "the JVM does not answer a request for fresh data";
  return fmt::format("the JVM failed to give fresh data ({})", Printable(state.failure.message()));
}

bool IsSick(const LiveState& state) {
  return state.heap_is_full || state.freshness == Freshness::kNoAnswer;
}

Stall::Cause CauseOfStall(const LiveState& state) {
  if (IsSick(state)) return Stall::Cause::kJvmIsSick;
  return state.freshness == Freshness::kNotWriting ? Stall::Cause::kNotRecording
                                                   : Stall::Cause::kHeldBack;
}

Status NoData(const LiveState& state, const Notes& notes) {
  std::string message;
  if (state.freshness == Freshness::kNotWriting) {
    message = fmt::format(
        "no recording is being written to disk. Start one with: jcmd {} JFR.start", getpid());
    if (!state.start_failure.ok()) {
      message += "\nThe agent's own does not run: " + Printable(state.start_failure.message());
    }
  } else {
    message = "there is no data to read: " + ReasonForAge(state);
  }
  if (!notes.empty()) message += "\n" + notes.front().message;
  return DataError("{}", message);
}

}  // namespace

StatusOr<std::string> AnswerLive(const Request& request, const Catalog& catalog,
                                 const LiveState& state, ResultCache& cache, Budget& budget) {
  const absl::Time now = absl::Now();
  Source source{.live_now = now,
                .zone = state.zone ? *state.zone : absl::LocalTimeZone(),
                .threads = budget.memory() < kMemoryForThreads
                               ? 1
                               : std::min(UsableProcessors(), kMaxThreads),
                .cache = request.uses_cache ? &cache : nullptr,
                .frontend = Frontend::kJcmd,
                .name = std::to_string(getpid())};
  ASSIGN_OR_RETURN(source.recording, OpenRepository(state.directories, budget));
  if (source.recording.chunks.empty()) return NoData(state, source.recording.notes);

  const absl::Duration age = now - absl::FromUnixNanos(EndOfData(source.recording.chunks));
  Note aged = DescribeAge(age, state.freshness != Freshness::kFresh, ReasonForAge(state));
  if (aged.code == NoteCode::kStale)
    source.stall = {CauseOfStall(state), ReasonForAge(state), "/proc/self"};
  // Of a JVM that is well, the span in the footer says enough.
  if (aged.code == NoteCode::kStale || state.heap_is_full) source.notes.push_back(std::move(aged));
  AddAgentsPart(ReportOf(state), source);
  ASSIGN_OR_RETURN(Answer answer, AnswerRequest(request, catalog, source, budget));
  std::string& text = answer.text;
  if (IsForPrograms(request.format)) return std::move(text);
  const auto timespan = [&](TimeSpan span) {
    return fmt::format("Timespan: {} - {}", FormatClockTime(span.first, source.zone),
                       FormatClockTime(span.second, source.zone));
  };
  if (GivesCollapsedStacks(request, catalog)) {
    // Readers of the format pass over a line that does not end in a number.
    for (const Note& note : answer.notes) text += fmt::format("# Note: {} #\n", note.message);
    if (answer.span) text += fmt::format("# {} #\n", timespan(*answer.span));
    return std::move(text);
  }
  const bool is_text = request.format == Format::kText;
  // The shell and jcmd have both had their way with its quotes and spaces.
  if (request.query && is_text)
    text.insert(0, fmt::format("Query: {}\n\n", Printable(*request.query)));
  if (!answer.notes.empty()) text += '\n';
  for (const Note& note : answer.notes) {
    text += fmt::format("{}Note: {}\n", is_text ? "" : "- ",
                        is_text ? note.message : MarkdownText(note.message));
  }
  if (answer.span) text += fmt::format("\n{}\n", timespan(*answer.span));
  return std::move(text);
}

AgentReport ReportOf(const LiveState& state) {
  return {.starting = state.freshness == Freshness::kStarting,
          .writing =
              state.freshness != Freshness::kStarting && state.freshness != Freshness::kNotWriting,
          .sick = IsSick(state),
          .stale_because = state.freshness == Freshness::kFresh ? "" : ReasonForAge(state),
          .start_failure = std::string(state.start_failure.message()),
          .directories = state.directories,
          .problems = CurrentProblems(),
          .withheld = state.withheld,
          .facts = state.facts};
}

}  // namespace jfrview
