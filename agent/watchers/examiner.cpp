#include "agent/watchers/examiner.h"

#include "agent/watchers/minute_summary.h"
#include "parser/recording/window.h"
#include "views/triage/make_triage.h"

namespace jfrview {
namespace {

StatusOr<Examination> Examine(const Question& question, const Source& source, Budget& budget) {
  ASSIGN_OR_RETURN(Triage triage, MakeTriage(question, source, {budget}));
  const int64_t end = EndOfData(source.recording.chunks);
  return Examination{std::move(triage.findings), std::max(end, EndOfData(source.samples.chunks)),
                     end, source.recording.chunks, source.samples.chunks};
}

// In place of the finding that triage makes, which takes a quarter of a second to measure threads.
void AddSickness(const Source& source, Examination& seen) {
  constexpr absl::Duration kShortest = absl::Seconds(3);
  const absl::Time now = source.live_now.value_or(absl::InfinitePast());
  if (!source.stall || source.stall->cause != Stall::Cause::kJvmIsSick ||
      now - absl::FromUnixNanos(seen.end_of_events) < kShortest)
    return;
  seen.end = std::max(seen.end, absl::ToUnixNanos(now));
  seen.findings.push_back({.severity = Severity::kCritical,
                           .rule = std::string(kNoDataRule),
                           .since = seen.end_of_events});
}

}  // namespace

StatusOr<Examination> Examiner::Screen(std::optional<int64_t> from, bool refresh) {
  constexpr uint64_t kMostData = 32 << 20;
  Examination seen;
  const auto screen = [&](const Source& source, Budget& budget) -> Status {
    Request request{.view = std::string(kTriageView)};
    if (from) {
      request.from = TimeOption::At(*from);
      request.max_size = kMostData;
    }
    ASSIGN_OR_RETURN(Question question, Question::Resolve(std::move(request), engine_.catalog()));
    question.is_screening = true;
    if (from) std::erase_if(question.views, ReadsHistory);
    ASSIGN_OR_RETURN(seen, Examine(question, source, budget));
    std::erase_if(seen.findings,
                  [](const Finding& one) { return one.severity == Severity::kInfo; });
    AddSickness(source, seen);
    return OkStatus();
  };
  RETURN_IF_ERROR(engine_.Examine(refresh ? std::optional(Preparation()) : std::nullopt, screen));
  return seen;
}

StatusOr<Examination> Examiner::Diagnose() {
  ASSIGN_OR_RETURN(const Question question,
                   Question::Resolve({.view = std::string(kTriageView)}, engine_.catalog()));
  Examination seen;
  const auto triage = [&](Source source, Budget& budget) -> Status {
    // The next commands are for the incident's file.
    source.is_own_jvm = false;
    source.name = "FILE";
    ASSIGN_OR_RETURN(seen, Examine(question, source, budget));
    return OkStatus();
  };
  RETURN_IF_ERROR(engine_.Examine(question.NeededPreparation(), triage));
  return seen;
}

StatusOr<std::optional<Minute>> Examiner::Summarize(int64_t from, Subject& jvm) {
  std::optional<Minute> minute;
  RETURN_IF_ERROR(
      engine_.Examine(std::nullopt, [&](const Source& source, Budget& budget) -> Status {
        ASSIGN_OR_RETURN(minute, SummarizeMinute(source, from, budget, jvm));
        return OkStatus();
      }));
  return minute;
}

}  // namespace jfrview
