#include "views/run/reading.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/lists.h"
#include "base/units.h"
#include "query/decode/state_events.h"
#include "views/request/request_window.h"
#include "views/request/window_notes.h"
#include "views/run/history_source.h"
#include "views/run/make_sheets.h"
#include "views/run/sample_source.h"
#include "views/run/side_query.h"

namespace jfrview {
namespace {

bool ReadsState(const Question& question) {
  return !question.views.empty() &&
         std::ranges::any_of(question.EventTypes(), [](const std::string& name) {
           return StateEventOf(name) != StateEvent::kNo;
         });
}

// Events that describe a state may be in no chunk of the window. The newest finished one has them.
void AddChunkForState(std::span<const ChunkLocation> chunks, Window& window) {
  size_t newest = chunks.size() - 1;
  while (newest > 0 && !chunks[newest].header.finished) --newest;
  if (window.chunks.empty() || newest < window.chunks.front())
    window.chunks.insert(window.chunks.begin(), newest);
}

// Rows share their values, so a small recording can spell out to any size.
Status CheckExpansion(std::span<const Sheet> sheets, const Scan& scan) {
  constexpr uint64_t kAlwaysAllowed = 32 << 20;
  constexpr uint64_t kMaxTimesData = 500;
  const uint64_t allowed = kAlwaysAllowed + kMaxTimesData * scan.BytesInWindow();
  uint64_t weight = 0;
  for (const Sheet& sheet : sheets) {
    if (sheet.table.stream != nullptr) weight += sheet.table.stream->weight();
    for (const std::vector<Value>& row : std::span(sheet.table.rows).first(sheet.table.shown)) {
      for (const Value& value : row) weight += value.weight();
    }
  }
  if (weight <= allowed) return OkStatus();
  return absl::ResourceExhaustedError(
      fmt::format("the answer expands to {}, over {} times the size of its data, which is the "
                  "limit. Ask for fewer rows with the option limit",
                  FormatBytes(static_cast<int64_t>(weight)), kMaxTimesData));
}

// A sheet that is only about what the agent has told, and that the recording has nothing for, is
// made from that. The two are never mixed, so no count of the recording's events changes.
Status AnswerFromFacts(const Question& question, const Source& source, Budget& budget,
                       std::span<Sheet> sheets) {
  const Recording& facts = source.facts;
  if (facts.chunks.empty() || question.kind == Question::Kind::kTriage) return OkStatus();
  Scan scan(facts, ChooseWindow(facts.chunks, {}), budget, 1);
  RETURN_IF_ERROR(scan.Prepare());
  const Schema schema(scan.metadata());
  for (size_t i = 0; i < sheets.size(); ++i) {
    if (sheets[i].table.newest) continue;
    Question one = question;
    if (one.views.size() > 1) one.views = {question.views[i]};
    const std::vector<std::string> names = one.EventTypes();
    if (names.empty() || std::ranges::any_of(names, [&](const std::string& name) {
          return IsPattern(name) || schema.Matches(name).empty();
        }))
      continue;
    ASSIGN_OR_RETURN(std::vector<Sheet> live,
                     MakeSheets(one, {one.request, schema, scan, source, source.zone}));
    sheets[i] = std::move(live.front());
    sheets[i].notes.push_back(
        {NoteCode::kLive,
         "These values are not in the recording. The agent has just read them from the JVM."});
  }
  return OkStatus();
}

StatusOr<Reading> ReadWindow(const Question& question, const Source& source,
                             const WindowLimits& limits, Resources resources) {
  const auto& [budget, cache, may_spill, needs_order] = resources;
  const std::vector<ChunkLocation>& chunks = source.recording.chunks;
  Window window = ChooseWindow(chunks, limits);
  Reading reading{.seconds = window.SecondsCovered(),
                  .notes = WindowNotes(source.recording, limits, window, source.zone)};
  std::set<int> in_window;
  for (const size_t index : window.chunks) in_window.insert(chunks[index].origin.jvm);
  if (const size_t jvms = in_window.size(); jvms > 1) {
    reading.notes.push_back(
        {NoteCode::kJoined,
         fmt::format("The data is from {} JVMs or profilers. Counts are added up over all of them, "
                     "and latest values come from the newest one.",
                     jvms)});
  }
  if (!window.chunks.empty()) reading.span = {window.start, window.end};
  if (ReadsState(question)) AddChunkForState(chunks, window);
  if (const Question::HistoryUse use = question.UseOfHistory(); use.has_minutes) {
    AddAll(reading.notes, NotesOnCompany(source.recording, window));
    // Its chunks start a moment late, to tell them apart.
    reading.seconds = std::round(reading.seconds * 100) / 100;
  } else if (use.has_incidents) {
    // An incident counts if any of it is in the window, and its chunk covers just that time.
    window.events = {};
  }

  Scan scan(source.recording, std::move(window), budget, source.threads,
            cache != nullptr ? &cache->chunks() : nullptr);
  RETURN_IF_ERROR(scan.Prepare());
  const Schema schema(scan.metadata());
  ASSIGN_OR_RETURN(reading.sheets,
                   MakeSheets(question, {question.request, schema, scan, source, source.zone, cache,
                                         may_spill, needs_order}));
  RETURN_IF_ERROR(AnswerFromFacts(question, source, budget, reading.sheets));
  for (const Notes& more : {scan.notes(), source.notes}) AddAll(reading.notes, more);
  RETURN_IF_ERROR(CheckExpansion(reading.sheets, scan));
  return reading;
}

// Rates need some time to be over.
Status CheckComparable(const Window& window, std::string_view side, const Source& source) {
  if (!window.chunks.empty() && window.SecondsCovered() > 0) return OkStatus();
  return DataError("there is no data {}. {}", side,
                   DescribeCoverage(source.recording, source.zone));
}

// What was not recorded must not pass for a rate of zero.
Status CheckSameEvents(const Sheet& before, const Sheet& after) {
  if (before.empty() == after.empty()) {
    if (before.empty() || before.query_text == after.query_text) return OkStatus();
    return DataError(
        "{} cannot be compared, because it is computed from different event types before and "
        "after. Run the view on each side with the option verbose to see which",
        after.name);
  }
  for (const Note& note : (before.empty() ? before : after).notes) {
    if (note.code == NoteCode::kSwitchedOff || note.code == NoteCode::kNoEventType)
      return DataError("cannot compare, because one side did not record the events. {}: {}",
                       before.empty() ? "Before" : "After", note.message);
  }
  return OkStatus();
}

StatusOr<WindowLimits> LimitsOfBaseline(Request request, const Source& source,
                                        const Window& window) {
  const Source& earlier = source.baseline != nullptr ? *source.baseline : source;
  const bool is_day_before = request.compare == kDayBefore;
  WindowLimits limits = is_day_before ? LimitsOfDayBefore(window) : LimitsBefore(window);
  if (source.baseline != nullptr) {
    // Its times are others.
    request.from = request.to = std::nullopt;
    ASSIGN_OR_RETURN(limits,
                     LimitsOfView(request, earlier.recording, {earlier.live_now, earlier.zone}));
  }
  const bool is_history = earlier.recording.chunks.front().header.is_summary();
  if (is_history) limits = InWholeMinutes(limits, earlier.recording);
  std::string_view side =
      "before the window to compare with. Choose a shorter window with maxage or from";
  if (source.baseline != nullptr) side = "to compare with in the window of the other source";
  if (is_day_before) {
    side = is_history ? "a day before the window to compare with"
                      : "a day before the window. The view history reaches further back";
  }
  RETURN_IF_ERROR(CheckComparable(ChooseWindow(earlier.recording.chunks, limits), side, earlier));
  return limits;
}

StatusOr<TableContext> ReadAllRows(const Question& question, const Source& source,
                                   const WindowLimits& limits, Budget& budget) {
  ASSIGN_OR_RETURN(Reading reading, ReadWindow(question, source, limits, {budget}));
  Table& table = reading.sheets.front().table;
  table.rows.resize(table.shown);
  std::erase_if(reading.notes, [](const Note& note) { return !MeansPartial(note.code); });
  return TableContext{.table = std::move(table), .notes = std::move(reading.notes)};
}

// How often CPU samples were taken, in nanoseconds. Zero if that is unknown, or has changed.
StatusOr<double> SamplingPeriodOf(const Source& source, const WindowLimits& limits,
                                  Budget& budget) {
  ASSIGN_OR_RETURN(
      const Select query,
      ParseBuiltin("SELECT TIMESPAN(value) FROM jdk.ActiveSetting WHERE id.name = "
                   "'jdk.ExecutionSample' AND name IN ('period', 'interval') GROUP BY 1"));
  const View view{.name = "period", .recipes = {{query}}};
  ASSIGN_OR_RETURN(
      const TableContext found,
      ReadAllRows({Question::Kind::kView, {}, nullptr, {&view}}, source, limits, budget));
  return found.table.rows.size() == 1 ? found.table.rows.front().front().real() : 0;
}

// Twice the samples from half the period are no change.
void AllowForPeriods(double period_before, double period, Reading& before, Notes& notes) {
  if (period_before <= 0 || period <= 0 || period_before == period) return;
  before.seconds *= period / period_before;
  notes.push_back({NoteCode::kRates,
                   fmt::format("CPU samples were taken every {} before, and every {} after. The "
                               "rates of before are scaled to the later period.",
                               FormatDuration(SaturatingCast(period_before)),
                               FormatDuration(SaturatingCast(period)))});
}

StatusOr<Readings> ReadBothSides(const Question& question, const Source& source,
                                 const WindowLimits& limits, Resources resources) {
  if (question.is_collection()) return UsageError("compare takes one view at a time");
  const Window window = ChooseWindow(source.recording.chunks, limits);
  RETURN_IF_ERROR(CheckComparable(window, "in the window", source));
  Question whole = question;
  whole.request.limit = 0;
  const Source& earlier = source.baseline != nullptr ? *source.baseline : source;
  ASSIGN_OR_RETURN(const WindowLimits earlier_limits,
                   LimitsOfBaseline(whole.request, source, window));
  const Window earlier_window = ChooseWindow(earlier.recording.chunks, earlier_limits);
  if (source.baseline == nullptr && ReadsState(question) &&
      earlier_window.chunks.back() >= window.chunks.front()) {
    return DataError(
        "{} is recorded only when a chunk begins or ends, and these two windows share a chunk, so "
        "they cannot be compared. The jfrview tool can compare it with another recording",
        question.request.view);
  }
  ASSIGN_OR_RETURN(Reading main, ReadWindow(whole, source, limits, resources));
  ASSIGN_OR_RETURN(Reading before, ReadWindow(whole, earlier, earlier_limits, resources));

  RETURN_IF_ERROR(CheckSameEvents(before.sheets.front(), main.sheets.front()));

  const auto describe = [&](const Reading& reading, const Source& of) {
    const auto [start, end] = reading.span.value_or(TimeSpan());
    return fmt::format("{} - {} ({})", NameOfTime(start, of.recording, of.zone),
                       NameOfTime(end, of.recording, of.zone),
                       FormatDuration(SaturatingCast(reading.seconds * 1e9)));
  };
  main.notes.push_back(
      {NoteCode::kCompared,
       fmt::format(
           "Before is {}, and after is {}.{}", describe(before, earlier), describe(main, source),
           source.baseline != nullptr ? " Events with a threshold or a limit on their rate are "
                                        "comparable only if both recordings used the same settings."
                                      : "")});
  if (source.baseline != nullptr && main.sheets.front().is_of_execution_samples &&
      before.sheets.front().is_of_execution_samples) {
    ASSIGN_OR_RETURN(const double then,
                     SamplingPeriodOf(earlier, earlier_limits, resources.budget));
    ASSIGN_OR_RETURN(const double now, SamplingPeriodOf(source, limits, resources.budget));
    AllowForPeriods(then, now, before, main.notes);
  }
  const auto add_new = [&](const Notes& notes, const Notes& known) {
    for (const Note& note : notes) {
      if (!IsIn(known, note)) main.notes.push_back({note.code, "Before: " + note.message});
    }
  };
  add_new(before.notes, Notes(main.notes));
  add_new(before.sheets.front().notes, main.sheets.front().notes);
  return Readings{std::move(main), std::move(before)};
}

StatusOr<Readings> ReadHistorySheets(const Question& question, const Source& whole,
                                     Resources resources) {
  const Question::HistoryUse use = question.UseOfHistory();
  ASSIGN_OR_RETURN(Source source, SourceOfHistory(use, whole));
  if (whole.baseline != nullptr) {
    ASSIGN_OR_RETURN(Source baseline, SourceOfHistory(use, *whole.baseline));
    source.baseline = std::make_shared<const Source>(std::move(baseline));
  }
  ASSIGN_OR_RETURN(const WindowLimits limits, LimitsInHistory(question.request, whole));
  // An incident's summary changes in place.
  resources.cache = nullptr;
  resources.may_spill = false;
  if (!question.request.compare.empty()) return ReadBothSides(question, source, limits, resources);
  ASSIGN_OR_RETURN(Reading main, ReadWindow(question, source, limits, resources));
  ExplainEmptyHistory(use, whole, main);
  return Readings{std::move(main)};
}

}  // namespace

StatusOr<Readings> ReadSheets(const Question& question, const Source& whole, Resources resources) {
  if (question.UseOfHistory().any()) return ReadHistorySheets(question, whole, resources);
  const std::optional<Source> with_samples = SourceWithSamples(question, whole);
  const Source& source = with_samples ? *with_samples : whole;
  const Request& request = question.request;
  ASSIGN_OR_RETURN(const WindowLimits limits,
                   LimitsOfView(request, source.recording, {source.live_now, source.zone}));
  if (!request.compare.empty() && question.kind != Question::Kind::kTriage)
    return ReadBothSides(question, source, limits, resources);
  ASSIGN_OR_RETURN(Reading main, ReadWindow(question, source, limits, resources));
  return Readings{std::move(main)};
}

StatusOr<TableContext> ReadBaseline(const Select& query, const RunContext& context) {
  if (context.request.compare.empty() || context.request.view != kTriageView)
    return UsageError("BASELINE can only be used in a rule, when triage has the option compare");
  const Source& source = context.source;
  ASSIGN_OR_RETURN(const WindowLimits limits,
                   LimitsOfBaseline(context.request, source, context.scan.window()));
  // As a rule, so that a query of aggregates has its row even without events.
  const View view{.name = "baseline", .recipes = {{query}}, .rule = Rule()};
  Question question{Question::Kind::kTriage, context.request, nullptr, {&view}};
  question.request.compare.clear();
  return ReadAllRows(question, source.baseline != nullptr ? *source.baseline : source, limits,
                     context.scan.budget());
}

StatusOr<TableContext> ReadHistory(const Select& query, const RunContext& context) {
  const View view{.name = "history", .is_portable = false, .recipes = {{query}}};
  const Question question{Question::Kind::kView, {}, nullptr, {&view}};
  const Question::HistoryUse use = question.UseOfHistory();
  if (use.has_others || !use.any()) {
    return query.source->ErrorAt(query.from.front().begin,
                                 "HISTORY takes only the events of the history, by their whole "
                                 "names, such as jfrview.History");
  }
  ASSIGN_OR_RETURN(Source source, SourceOfHistory(use, context.source));
  const Window& window = context.scan.window();
  source.live_now = absl::FromUnixNanos(window.end);
  return ReadAllRows(question, source, {.to = window.end}, context.scan.budget());
}

}  // namespace jfrview
