#include "views/triage/stall_finding.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/time/clock.h>

#include "base/saturating.h"
#include "base/text.h"
#include "base/units.h"
#include "parser/recording/window.h"
#include "views/request/window_notes.h"
#include "views/triage/next_command.h"

namespace jfrview {
namespace {

// Longer than a JVM on a busy machine takes to flush.
constexpr absl::Duration kShortestStall = absl::Seconds(3);

std::string NextAfterStall(const Stall& stall, int64_t end_of_data, const Source& source) {
  constexpr int64_t kLastMoments = 10'000'000'000;
  if (stall.cause == Stall::Cause::kJvmIsSick) {
    return FormatCommand(
        {.view = "hot-methods-by-thread", .from = SaturatingSubtract(end_of_data, kLastMoments)},
        source);
  }
  return source.is_own_jvm ? FormatCommand({.view = "status"}, source)
                           : "jfrview attach " + source.name;
}

}  // namespace

Status AddStall(const Stall& stall, const Source& source, const Budget& budget, Triage& triage) {
  const int64_t end = EndOfData(source.recording.chunks);
  const absl::Duration age = source.live_now.value_or(absl::Now()) - absl::FromUnixNanos(end);
  if (age < (stall.cause == Stall::Cause::kHeldBack ? kLongestRoutineDelay : kShortestStall))
    return OkStatus();
  constexpr Severity kByCause[] = {Severity::kInfo, Severity::kWarning, Severity::kCritical};
  Finding finding{
      .severity = kByCause[static_cast<size_t>(stall.cause)],
      .rule = std::string(kNoDataRule),
      .title = "No data since " + NameOfTime(end, source.recording, source.zone),
      .evidence = fmt::format(
          "That was {} ago: {}. The rest of this answer covers only the time before that.",
          FormatDuration(absl::ToInt64Nanoseconds(age)), Printable(stall.reason)),
      .since = end,
      .next = NextAfterStall(stall, end, source)};
  StatusOr<std::vector<ThreadLoad>> threads = MeasureThreads(stall.process, budget);
  RETURN_IF_ERROR(budget.Check());
  if (!threads.ok()) {
    triage.notes.push_back(
        {NoteCode::kUnchecked,
         fmt::format("The JVM's threads cannot be inspected: {}.", threads.status().message())});
  }
  triage.threads = std::move(threads).value_or(std::vector<ThreadLoad>());
  if (!triage.threads.empty() && triage.threads.front().cpu >= 0.25) {
    const ThreadLoad& busiest = triage.threads.front();
    finding.responsible = fmt::format("thread {} ({}) is the busiest, at {:.0f}% of a core",
                                      busiest.name, busiest.id, busiest.cpu * 100);
  }
  auto place = triage.findings.begin();
  if (stall.cause == Stall::Cause::kJvmIsSick && absl::StrContains(stall.reason, "heap")) {
    const auto cause = std::ranges::find_if(triage.findings, [](const Finding& one) {
      return !one.until && (one.rule.starts_with("heap-") || one.rule == "blocked-finalizer");
    });
    if (cause != triage.findings.end()) {
      cause->severity = Severity::kCritical;
      std::rotate(place++, cause, cause + 1);
    }
  }
  triage.findings.insert(place, std::move(finding));
  return OkStatus();
}

}  // namespace jfrview
