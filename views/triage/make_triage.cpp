#include "views/triage/make_triage.h"

#include <algorithm>
#include <map>

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/time/clock.h>

#include "base/lists.h"
#include "base/saturating.h"
#include "base/text.h"
#include "base/units.h"
#include "parser/recording/chunk_loader.h"
#include "views/request/request_window.h"
#include "views/request/window_notes.h"
#include "views/triage/findings.h"

namespace jfrview {
namespace {

// Longer than a JVM on a busy machine takes to flush.
constexpr absl::Duration kShortestStall = absl::Seconds(3);

// Unlike a profiler whose chunks stand beside those of a JVM, as Datadog's do.
bool IsOfJvm(const ChunkLocation& chunk) {
  return absl::StrContains(ReadMetadataBytes(chunk).value_or(""), "jdk.GarbageCollection");
}

// The origins of the last JVM in the window, and of the profilers that ran beside it.
std::vector<int> LastJvmOf(std::span<const ChunkLocation> chunks, const Window& window) {
  constexpr size_t kMostLookedAt = 16;
  const std::span newest =
      std::span(window.chunks).last(std::min(window.chunks.size(), kMostLookedAt));
  const ChunkLocation& last = chunks[newest.back()];
  if (last.origin.jvms == 1) return {last.origin.jvm};
  const auto found = std::find_if(newest.rbegin(), newest.rend(),
                                  [&](size_t index) { return IsOfJvm(chunks[index]); });
  if (found == newest.rend()) return {last.origin.jvm};
  const int jvm = chunks[*found].origin.jvm;
  const int64_t start =
      std::ranges::find(chunks, jvm, [](const auto& one) { return one.origin.jvm; })->start();
  std::vector<int> origins = {jvm};
  for (const size_t index : window.chunks) {
    const ChunkLocation& chunk = chunks[index];
    if (!IsIn(origins, chunk.origin.jvm) && chunk.end() > start &&
        chunk.start() < chunks[*found].end() && !IsOfJvm(chunk))
      origins.push_back(chunk.origin.jvm);
  }
  return origins;
}

// Growth and rates mean nothing from one JVM to the next, so this keeps one.
StatusOr<Source> OfOneJvm(Source source, const Request& request) {
  std::vector<ChunkLocation>& chunks = source.recording.chunks;
  ASSIGN_OR_RETURN(const WindowLimits limits,
                   LimitsOfView(request, source.recording, {source.live_now, source.zone}));
  const Window window = ChooseWindow(chunks, limits);
  if (window.chunks.empty()) return source;
  const std::vector<int> own = LastJvmOf(chunks, window);
  const auto is_other = [&](const ChunkLocation& chunk) { return !IsIn(own, chunk.origin.jvm); };
  if (std::ranges::any_of(window.chunks, [&](size_t index) { return is_other(chunks[index]); })) {
    source.notes.push_back(
        {NoteCode::kJoined,
         "The window has data from several JVMs or profilers, and triage covers only the last JVM. "
         "To check an earlier one, end the window earlier with the option to."});
  }
  std::erase_if(chunks, is_other);
  std::erase_if(source.samples.chunks, is_other);
  return source;
}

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

Status AddStall(const Stall& stall, const Source& source, const Budget& budget, Triage& triage) {
  const int64_t end = EndOfData(source.recording.chunks);
  const absl::Duration age = source.live_now.value_or(absl::Now()) - absl::FromUnixNanos(end);
  if (age < (stall.cause == Stall::Cause::kHeldBack ? kLongestRoutineDelay : kShortestStall))
    return OkStatus();
  constexpr Severity kByCause[] = {Severity::kInfo, Severity::kWarning, Severity::kCritical};
  Finding finding{
      .severity = kByCause[static_cast<size_t>(stall.cause)],
      .rule = "no-data",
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
  triage.findings.insert(triage.findings.begin(), std::move(finding));
  return OkStatus();
}

// The notes say which bytes and times.
std::optional<Finding> MissingData(const Notes& notes, const NextView& window,
                                   const Source& source) {
  const auto damaged = std::ranges::find(notes, NoteCode::kDamaged, &Note::code);
  const auto note =
      damaged != notes.end() ? damaged : std::ranges::find(notes, NoteCode::kGap, &Note::code);
  if (note == notes.end()) return std::nullopt;
  NextView next = window;
  next.view = "timeline";
  return Finding{.severity = note == damaged ? Severity::kWarning : Severity::kInfo,
                 .rule = "missing-data",
                 .title = "Part of the recording is missing",
                 .evidence = Printable(note->message),
                 .next = FormatCommand(std::move(next), source)};
}

// One note for each reason.
void NoteUnchecked(std::span<const Sheet> unchecked, Notes& notes) {
  std::vector<std::pair<std::string_view, std::vector<std::string_view>>> by_reason;
  for (const Sheet& sheet : unchecked) {
    const std::string_view reason = sheet.notes.front().message;
    auto entry = std::ranges::find(by_reason, reason, [](const auto& one) { return one.first; });
    if (entry == by_reason.end()) entry = by_reason.insert(entry, {reason, {}});
    entry->second.push_back(sheet.name);
  }
  for (const auto& [reason, names] : by_reason) {
    notes.push_back({NoteCode::kUnchecked, fmt::format("Not checked, since {}: {}.", reason,
                                                       absl::StrJoin(names, ", "))});
  }
}

Status ApplyRules(std::span<const View* const> rules, std::span<Sheet> sheets,
                  const std::string& view_file, const NextView& window, const Source& source,
                  PathFinder find_path, Triage& triage) {
  // The worst first, then by rank, and then as they came.
  std::multimap<std::pair<int, int>, Finding> ranked;
  const auto add = [&](int rank, Finding finding) {
    ranked.emplace(std::pair(-static_cast<int>(finding.severity), rank), std::move(finding));
  };
  std::vector<Sheet> unchecked;
  for (size_t i = 0; i < rules.size(); ++i) {
    const View& view = *rules[i];
    NextView next = window;
    if (view.group == kUserGroup && view.rule && !view.rule->next.text.starts_with("ThreadDump"))
      next.options.emplace_back("views", view_file);
    ASSIGN_OR_RETURN(std::vector<Finding> found,
                     FindingsOf(view, sheets[i], next, source, find_path));
    if (found.empty() && !sheets[i].notes.empty()) unchecked.push_back(std::move(sheets[i]));
    for (Finding& finding : found) add(view.rule ? view.rule->rank : 0, std::move(finding));
  }
  if (std::optional<Finding> missing = MissingData(triage.notes, window, source))
    add(INT32_MAX, *std::move(missing));
  for (auto& [rank, finding] : ranked) triage.findings.push_back(std::move(finding));
  triage.rules_checked = rules.size() - unchecked.size();
  NoteUnchecked(unchecked, triage.notes);
  return OkStatus();
}

}  // namespace

StatusOr<Triage> MakeTriage(const Question& question, const Source& source, Resources resources) {
  const Request& request = question.request;
  Question whole = question;
  whole.request.limit.reset();
  ASSIGN_OR_RETURN(const Source one, OfOneJvm(source, request));
  ASSIGN_OR_RETURN(Readings readings, ReadSheets(whole, one, resources));
  Reading& reading = readings.main;
  const std::span rules = std::span(question.views).first(question.views.size() - 1);
  Triage triage{.vital_signs = std::move(reading.sheets.back()),
                .rules = rules.size(),
                .span = reading.span,
                .notes = std::move(reading.notes)};
  if (reading.span) {
    const auto [start, end] = *reading.span;
    NextView window;
    if (source.live_now || start > source.recording.chunks.front().start()) window.from = start;
    if (end < EndOfData(source.recording.chunks)) window.to = end;
    const auto find_path = [&](const std::string& events, const Value& site) {
      return FindSitePath(question, one, resources, events, site);
    };
    RETURN_IF_ERROR(
        ApplyRules(rules, reading.sheets, request.view_file, window, source, find_path, triage));
  } else {
    triage.vital_signs.table.shown = 0;
  }
  if (source.stall && !request.to)
    RETURN_IF_ERROR(AddStall(*source.stall, source, resources.budget, triage));
  MakePrintable(triage.notes);
  return triage;
}

}  // namespace jfrview
