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
      notes.push_back(
          {NoteCode::kHistory, fmt::format("The view incidents has {} more in that time.",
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

// Empty if the request's times make no sense there.
std::optional<TimeSpan> SpanOfLimits(const StatusOr<WindowLimits>& limits,
                                     const Recording& recording) {
  if (!limits.ok()) return std::nullopt;
  const TimeRange range = ChooseWindow(recording.chunks, *limits).events;
  return TimeSpan(std::max<int64_t>(range.earliest, 0),
                  std::min(SaturatingAdd(range.latest, 1), INT64_MAX / 2));
}

std::optional<TimeSpan> SpanInHistory(const Request& request, const Source& source) {
  if (!source.history->Get().ok()) return std::nullopt;
  return SpanOfLimits(LimitsInHistory(request, source), {});
}

// The part of the request's window that the recording lacks.
std::optional<TimeSpan> SpanBeforeRecording(const Request& request, const Source& source) {
  constexpr int64_t kMinute = 60'000'000'000;
  const Recording& recording = source.recording;
  std::optional<TimeSpan> span =
      SpanOfLimits(GivenLimits(request, recording, {source.live_now, source.zone}), recording);
  // The store may have the time of day on another day, or between two of its files.
  if (!span ||
      ChooseWindow(recording.chunks, {.from = span->first, .to = span->second}).chunks.empty())
    return SpanInHistory(request, source);
  const int64_t start = recording.chunks.front().start();
  span->second = std::min(span->second, start - start % kMinute);
  return span->first < span->second ? span : std::nullopt;
}

}  // namespace

Notes NotesFromHistory(const Question& question, const Source& source, Budget& budget) {
  const Request& request = question.request;
  if (source.history == nullptr || question.catalog == nullptr) return {};
  HistoryNotes notes(question, source, budget);
  const bool has_age = request.max_age.value_or(absl::ZeroDuration()) != absl::ZeroDuration();
  if (question.UseOfHistory().any()) {
    const auto span = request.view == kHistoryView ? SpanInHistory(request, source) : std::nullopt;
    if (span) notes.AddIncidents(*span);
  } else if (request.from || request.to || has_age) {
    if (const std::optional<TimeSpan> span = SpanBeforeRecording(request, source)) {
      notes.AddMinutes(*span);
      notes.AddIncidents(*span);
    }
  }
  return std::move(notes.notes);
}

}  // namespace jfrview
