#include "views/triage/make_triage.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/saturating.h"
#include "base/text.h"
#include "views/request/request_window.h"
#include "views/run/history_source.h"
#include "views/triage/jvm_sources.h"
#include "views/triage/stall_finding.h"
#include "views/triage/symptoms.h"

namespace jfrview {
namespace {

// A JVM whose data ends so much before another's is gone.
constexpr int64_t kSameEnd = 15'000'000'000;

// The notes say which bytes and times.
std::optional<Finding> MissingData(const Notes& notes, NextView next, const Source& source) {
  const auto damaged = std::ranges::find(notes, NoteCode::kDamaged, &Note::code);
  const auto note =
      damaged != notes.end() ? damaged : std::ranges::find(notes, NoteCode::kGap, &Note::code);
  if (note == notes.end()) return std::nullopt;
  next.view = "timeline";
  return Finding{.severity = note == damaged ? Severity::kWarning : Severity::kInfo,
                 .rule = "missing-data",
                 .title = "Part of the recording is missing",
                 .evidence = Printable(note->message),
                 .next = FormatCommand(next, source)};
}

// The same request, for a window that starts earlier.
Request LookingBack(Request request, const Window& window) {
  constexpr int64_t kLeast = 30'000'000'000;
  constexpr int64_t kMost = 120'000'000'000;
  const int64_t length = std::clamp(Distance(window.end, window.start), kLeast, kMost);
  request.from = TimeOption::At(SaturatingSubtract(window.start, length));
  if (request.to) request.to = TimeOption::At(window.end);
  request.max_age.reset();
  request.max_size.reset();
  return request;
}

class TriageMaker {
 public:
  TriageMaker(const Question& question, Resources resources, size_t jvms, int64_t end)
      : question_(question), resources_(resources), end_(end) {
    question_.request.limit.reset();
    triage_.rules = question.views.size() - 1;
    triage_.jvms = jvms;
  }

  // The vital signs are those of the last.
  Status AddJvm(const Source& source, const WindowLimits& limits) {
    const Window window = ChooseWindow(source.recording.chunks, limits);
    Question main = question_;
    Question longer = question_;
    const bool has_past =
        !window.chunks.empty() &&
        Distance(window.start, source.recording.chunks.front().start()) > 1'000'000'000;
    const auto looks_back = [&](const View* view) {
      return has_past && view->rule && view->rule->looks_back;
    };
    std::erase_if(main.views, looks_back);
    std::erase_if(longer.views, std::not_fn(looks_back));
    ASSIGN_OR_RETURN(Readings readings, ReadSheets(main, source, resources_));
    Reading& reading = readings.main;
    triage_.vital_signs = std::move(reading.sheets.back());
    reading.sheets.pop_back();
    for (const Note& note : reading.notes) {
      // These would change nothing: a JVM's profilers are part of it, and old data has its own
      // note.
      if (!IsIn(std::array{NoteCode::kUnresolved, NoteCode::kJoined, NoteCode::kAge}, note.code))
        AddIfNew(triage_.notes, note);
    }
    if (!reading.span) {
      triage_.vital_signs.table.shown = 0;
      return OkStatus();
    }
    main.views.pop_back();
    if (!longer.views.empty()) {
      longer.request = LookingBack(question_.request, window);
      ASSIGN_OR_RETURN(Readings more, ReadSheets(longer, source, resources_));
      AddAll(main.views, longer.views);
      std::ranges::move(more.main.sheets, std::back_inserter(reading.sheets));
    }
    const TimeSpan known = triage_.span.value_or(*reading.span);
    triage_.span = {std::min(known.first, reading.span->first),
                    std::max(known.second, reading.span->second)};
    return ApplyRules(main.views, reading, source);
  }

  Triage Finish() && {
    // The worst first, then those that go on, and then causes before their symptoms.
    StableSortBy(found_, [](const RuleFinding& one) {
      return std::tuple(-static_cast<int>(one.finding.severity), one.finding.until.has_value(),
                        one.rank());
    });
    for (RuleFinding& one : found_) triage_.findings.push_back(std::move(one.finding));
    for (const auto& [reason, names] : unchecked_) {
      triage_.notes.push_back(
          {NoteCode::kUnchecked,
           fmt::format("Not checked, since {}: {}.", reason, absl::StrJoin(names, ", "))});
    }
    if (triage_.jvms > 1) {
      triage_.notes.push_back(
          {NoteCode::kJoined,
           fmt::format(
               "The window has {} JVMs. Each was examined, and the vital signs are those of "
               "the last.",
               triage_.jvms)});
    }
    std::ranges::sort(triage_.unchecked);
    return std::move(triage_);
  }

 private:
  NextView WindowOf(TimeSpan span, const Source& source) const {
    NextView window;
    if (source.live_now || triage_.jvms > 1 || span.first > source.recording.chunks.front().start())
      window.from = span.first;
    if (span.second < EndOfData(source.recording.chunks)) window.to = span.second;
    if (const std::optional<OwnCode>& app = question_.request.app)
      window.options.emplace_back("app", absl::StrJoin(app->patterns, ","));
    return window;
  }

  void NoteUnchecked(const Sheet& sheet) {
    const std::string& reason = sheet.notes.front().message;
    auto entry = std::ranges::find(unchecked_, reason, [](const auto& one) { return one.first; });
    if (entry == unchecked_.end()) entry = unchecked_.insert(entry, {reason, {}});
    AddIfNew(entry->second, sheet.name);
    AddIfNew(triage_.unchecked, sheet.name);
  }

  Status ApplyRules(std::span<const View* const> rules, const Reading& reading,
                    const Source& source) {
    const TimeSpan span = reading.span.value_or(TimeSpan());
    const NextView window = WindowOf(span, source);
    std::vector<RuleFinding> found;
    for (size_t i = 0; i < rules.size(); ++i) {
      const View& view = *rules[i];
      NextView next = window;
      if (view.rule && view.rule->next.text.starts_with("ThreadDump")) {
        next.options.clear();
      } else if (view.group == kUserGroup) {
        next.options.emplace_back("views", question_.request.view_file);
      }
      ASSIGN_OR_RETURN(
          const std::vector<RuleFinding> more,
          FindingsOf(view, reading.sheets[i], next, span.first, {question_, source, resources_}));
      if (more.empty() && !reading.sheets[i].notes.empty()) NoteUnchecked(reading.sheets[i]);
      AddAll(found, more);
    }
    if (question_.is_screening) {
      // What would complete them does not outlive this.
      for (RuleFinding& one : found) one.completion = nullptr;
      AddAll(found_, found);
      return OkStatus();
    }
    RETURN_IF_ERROR(FoldSymptoms(found, span.second));
    const bool is_reported = std::ranges::any_of(found_, [](const auto& one) { return !one.rule; });
    if (std::optional<Finding> missing = MissingData(reading.notes, window, source);
        missing && !is_reported)
      found.push_back({*std::move(missing)});
    const bool is_over =
        Distance(end_, span.second) > kSameEnd ||
        std::ranges::any_of(found, [](const auto& one) { return one.finding.rule == "jvm-died"; });
    for (RuleFinding& one : found) {
      Finding& finding = one.finding;
      finding.jvm = source.recording.chunks.front().origin.jvm;
      if (is_over && finding.since && !finding.until) finding.until = span.second;
    }
    AddAll(found_, found);
    return OkStatus();
  }

  Question question_;
  const Resources resources_;
  // Of the window, for all JVMs.
  const int64_t end_;
  Triage triage_;
  std::vector<RuleFinding> found_;
  // The rules for each reason.
  std::vector<std::pair<std::string, std::vector<std::string>>> unchecked_;
};

}  // namespace

StatusOr<Triage> MakeTriage(const Question& question, const Source& source, Resources resources) {
  const Request& request = question.request;
  const auto limits_of = [&](const Source& one) {
    return LimitsOfView(request, one.recording, {one.live_now, one.zone});
  };
  ASSIGN_OR_RETURN(const WindowLimits limits, limits_of(source));
  const Window window = ChooseWindow(source.recording.chunks, limits);
  const std::vector<Source> jvms = SplitByJvm(source, window);
  Question asked = question;
  if (std::ranges::any_of(asked.views, ReadsHistory) && !HasHistoryForRules(source, window.end))
    std::erase_if(asked.views, ReadsHistory);
  TriageMaker maker(asked, resources, jvms.size(), window.end);
  for (const Source& one : jvms) {
    ASSIGN_OR_RETURN(const WindowLimits own, limits_of(one));
    RETURN_IF_ERROR(maker.AddJvm(one, own));
  }
  Triage triage = std::move(maker).Finish();
  if (std::ranges::any_of(question.views, ReadsHistory))
    AddAll(triage.notes, NotesForRules(source));
  if (source.stall && !request.to && !question.is_screening)
    RETURN_IF_ERROR(AddStall(*source.stall, source, resources.budget, triage));
  MakePrintable(triage.notes);
  return triage;
}

}  // namespace jfrview
