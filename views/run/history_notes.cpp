#include "views/run/history_notes.h"

#include "base/clock_time.h"
#include "base/lists.h"
#include "base/saturating.h"
#include "base/text.h"
#include "views/request/request_window.h"
#include "views/result/row_text.h"
#include "views/run/history_source.h"

namespace jfrview {
namespace {

constexpr std::string_view kPeaks = R"(
SELECT * FROM (SELECT MAX(cpu) AS cpu, MAX_BY(startTime, cpu) AS busiest, MAX(heap) AS heap FROM jfrview.History)
LEFT JOIN (SELECT site AS cpuSite FROM jfrview.HistoryCpu WHERE site != '(other methods)'
           GROUP BY site ORDER BY SUM(samples) DESC LIMIT 1) ON TRUE
LEFT JOIN (SELECT site AS waitSite FROM jfrview.HistoryWaiting WHERE site != '(other methods)'
           GROUP BY site ORDER BY SUM(waited) DESC LIMIT 1) ON TRUE)";

constexpr std::string_view kIncidentsByWeight = R"(
SELECT startTime, severity, finding, responsible, chunkFile FROM jfrview.Incident
ORDER BY severity = 'critical' DESC, startTime DESC)";

class HistoryNotes {
 public:
  HistoryNotes(const Question& question, const Source& source, Budget& budget)
      : question_(question), source_(source), budget_(budget) {}

  void AddMinutes(TimeSpan span) {
    const std::optional<Reading> reading = Read(kPeaks, span);
    if (!reading || !reading->span || reading->sheets.front().empty()) return;
    const std::string peaks = RowText{reading->sheets.front(), 0, source_.zone}.Fill(
        "[ CPU peaked at {cpu%} at {busiest}.][ The heap after GC reached {heap}.][ {cpuSite} used "
        "the most CPU.][ {waitSite} waited the most.]");
    const auto clock = [&](int64_t time) {
      return absl::FormatTime("%Y-%m-%dT%H:%M%Ez", absl::FromUnixNanos(time), source_.zone);
    };
    const std::string from = clock(reading->span->first);
    const std::string to = clock(SaturatingAdd(reading->span->second, 59'999'999'999));
    notes.push_back(
        {NoteCode::kHistory,
         fmt::format("The history has {}, which the recording lacks.{} See: {}",
                     FormatClockSpan(*reading->span, source_.zone), peaks,
                     fmt::format(fmt::runtime(source_.is_own_jvm
                                                  ? "jcmd {0} JFR.view history from={1} to={2}"
                                                  : "jfrview view history --from {1} --to {2} {0}"),
                                 source_.name, from, to))});
  }

  void AddIncidents(TimeSpan span) {
    constexpr size_t kMostListed = 3;
    std::optional<Reading> reading = Read(kIncidentsByWeight, span);
    if (!reading) return;
    Sheet& sheet = reading->sheets.front();
    sheet.shows_dates = true;
    for (size_t row = 0; row < std::min(sheet.table.shown, kMostListed); ++row) {
      const RowText text{sheet, row, source_.zone};
      notes.push_back(
          {NoteCode::kHistory,
           text.Fill("An incident began at {startTime} ({severity}): {finding}[: {responsible}]. "
                     "See: jfrview triage ") +
               ShellWord(text.Get("chunkFile").first.text())});
    }
    if (sheet.table.shown > kMostListed) {
      notes.push_back({NoteCode::kHistory, fmt::format("The view incidents has {} more in that time.",
                                                       sheet.table.shown - kMostListed)});
    }
  }

  Notes notes;

 private:
  // The answer that they go with does not depend on these, so a failure only leaves them out.
  std::optional<Reading> Read(std::string_view sql, TimeSpan span) const {
    const Request request{.query = std::string(sql),
                          .from = TimeOption::At(span.first),
                          .to = TimeOption::At(span.second)};
    const StatusOr<Question> question = Question::Resolve(request, *question_.catalog);
    StatusOr<Readings> readings =
        question.ok() ? ReadSheets(*question, source_, {budget_}) : question.status();
    return readings.ok() ? std::optional(std::move(readings->main)) : std::nullopt;
  }

  const Question& question_;
  const Source& source_;
  Budget& budget_;
};

// The window that the request's options give in `recording`.
std::optional<TimeSpan> SpanAskedFor(const Request& request, const Recording& recording,
                                     const Source& source) {
  const StatusOr<WindowLimits> limits =
      GivenLimits(request, recording, {source.live_now, source.zone});
  if (!limits.ok()) return std::nullopt;
  const TimeRange range = ChooseWindow(recording.chunks, *limits).events;
  return TimeSpan(std::max<int64_t>(range.earliest, 0),
                  std::min(SaturatingAdd(range.latest, 1), INT64_MAX / 2));
}

}  // namespace

Notes NotesFromHistory(const Question& question, const Source& source, Budget& budget) {
  constexpr int64_t kMinute = 60'000'000'000;
  const Request& request = question.request;
  if (source.history == nullptr || question.catalog == nullptr) return {};
  HistoryNotes notes(question, source, budget);
  if (const Question::HistoryUse use = question.UseOfHistory(); use.any()) {
    const StatusOr<Source> past = SourceOfHistory(use, source);
    if (!past.ok() || request.view != kHistoryView) return {};
    if (const auto span = SpanAskedFor(request, past->recording, source)) notes.AddIncidents(*span);
    return std::move(notes.notes);
  }
  if (!request.from && !request.to && request.max_age.value_or(absl::ZeroDuration()) == absl::ZeroDuration())
    return {};
  std::optional<TimeSpan> span = SpanAskedFor(request, source.recording, source);
  if (!span) return {};
  // Of a store's files, the window may also lie between two.
  if (!ChooseWindow(source.recording.chunks, {.from = span->first, .to = span->second}).chunks.empty()) {
    const int64_t start = source.recording.chunks.front().start();
    span->second = std::min(span->second, start - start % kMinute);
  }
  if (span->first >= span->second) return {};
  notes.AddMinutes(*span);
  notes.AddIncidents(*span);
  return std::move(notes.notes);
}

}  // namespace jfrview
