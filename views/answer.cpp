#include "views/answer.h"

#include <algorithm>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "base/lists.h"
#include "base/text.h"
#include "query/decode/state_events.h"
#include "query/values/value_format.h"
#include "views/render/render.h"
#include "views/render/triage_output.h"
#include "views/run/comparison.h"
#include "views/run/make_sheets.h"
#include "views/run/profile.h"
#include "views/run/reading.h"

namespace jfrview {
namespace {

StatusOr<Sheet> Compared(const Request& request, const Reading& before, const Reading& after,
                         const Budget& budget) {
  constexpr size_t kDefaultRows = 25;
  const size_t rows = request.limit == 0 ? SIZE_MAX : request.limit.value_or(kDefaultRows);
  const Sheet& newer = after.sheets.front();
  ASSIGN_OR_RETURN(Sheet sheet, CompareSheets({before.sheets.front(), before.seconds},
                                              {newer, after.seconds}, rows, budget));
  AddAll(sheet.notes, newer.notes);
  return sheet;
}

StatusOr<Answer> AnswerCollapsed(Request request, const Catalog& catalog, const Source& source,
                                 Budget& budget) {
  // A stack takes some kB, and a reply is held in memory whole.
  constexpr int kDefaultStacks = 5000;
  if (!request.limit) request.limit = kDefaultStacks;
  ASSIGN_OR_RETURN(Profile profile, MakeProfile(request, catalog, source, budget));
  Answer answer{.notes = std::move(profile.notes), .span = profile.span};
  RETURN_IF_ERROR(RenderCollapsed(profile, budget, answer.text));
  return answer;
}

StatusOr<Answer> AnswerTriage(const Request& request, const Catalog& catalog, const Source& source,
                              Budget& budget) {
  RETURN_IF_ERROR(CheckTriageOptions(request));
  ASSIGN_OR_RETURN(const Triage triage, MakeTriage(request, catalog, source, budget));
  Answer answer{.notes = triage.notes, .span = triage.span, .rules_checked = triage.rules_checked};
  for (const Finding& finding : triage.findings)
    answer.worst = std::max(answer.worst, std::optional(finding.severity));
  RETURN_IF_ERROR(RenderTriage(triage, request, source.zone, budget, answer.text));
  return answer;
}

// Among many sheets a note says which it is about, and "nothing happened" goes without saying.
// That a filter has left nothing is said once, if it holds for all.
void AddSheetNotes(const RenderInput& report, Notes& notes) {
  bool is_no_match_news = std::ranges::all_of(report.sheets, &Sheet::empty);
  for (const Sheet& sheet : report.sheets) {
    for (const Note& note : sheet.notes) {
      if (!report.is_collection ||
          (note.code == NoteCode::kNoMatch && std::exchange(is_no_match_news, false))) {
        notes.push_back(note);
      } else if (note.code != NoteCode::kNoEvents && note.code != NoteCode::kNoMatch) {
        notes.push_back({note.code, sheet.name + ": " + note.message});
      }
    }
  }
}

}  // namespace

Preparation PreparationForEvent(std::string_view name) {
  const auto is = [&](std::string_view type) {
    return absl::EqualsIgnoreCase(absl::StripPrefix(name, "jdk."), type);
  };
  return {.close_chunk = StateEventOf(name) == StateEvent::kAtChunkEnd && !is("SystemProcess"),
          .emit_old_objects = is("OldObjectSample"),
          .dump_threads = is("ThreadDump"),
          .read_environment = is("InitialEnvironmentVariable") || is("InitialSystemProperty"),
          .list_processes = is("SystemProcess")};
}

Preparation PreparationFor(const Request& request, const Catalog& catalog) {
  const bool is_triage = IsTriage(request, catalog);
  Preparation preparation{.inspect = is_triage};
  const std::vector<const View*> views = ViewsNamed(request, catalog);
  for (const View* view : views) {
    // The built-in rules are content with an inspection.
    if (is_triage && view->group != kUserGroup) continue;
    for (const std::string& name : EventTypesOf(*view)) preparation.Add(PreparationForEvent(name));
  }
  if (!views.empty()) return preparation;
  for (const std::string& name : EventTypesOfRequest(request, catalog))
    preparation.Add(PreparationForEvent(name));
  // Those are in the recording anyway, and SQL about them must not add to them.
  preparation.close_chunk = preparation.emit_old_objects = false;
  return preparation;
}

StatusOr<Answer> AnswerRequest(const Request& request, const Catalog& catalog, const Source& source,
                               Budget& budget) {
  if (!IsFlame(request, catalog) && (request.format == Format::kCollapsed || request.flame_type))
    return UsageError("{} is for the view flame",
                      request.flame_type ? "the option type" : "the format collapsed");
  if (GivesCollapsedStacks(request, catalog))
    return AnswerCollapsed(request, catalog, source, budget);
  if (IsTriage(request, catalog)) return AnswerTriage(request, catalog, source, budget);
  const absl::Duration started = Uptime();
  ASSIGN_OR_RETURN(Readings readings, ReadRequest(request, catalog, source, budget));
  auto& [span, seconds, sheets, notes] = readings.main;
  if (readings.before) {
    ASSIGN_OR_RETURN(sheets.front(), Compared(request, *readings.before, readings.main, budget));
  }
  Answer answer{.span = span};
  const absl::Duration computed = Uptime();
  const RenderInput report{sheets, IsCollection(request), notes, answer.span, source.zone};
  RETURN_IF_ERROR(Render(report, request, budget, answer.text));
  if (request.verbose && request.format == Format::kText) {
    answer.text += fmt::format("\nExecution: aggregation={}, formatting={}\n",
                               FormatDuration(absl::ToInt64Nanoseconds(computed - started)),
                               FormatDuration(absl::ToInt64Nanoseconds(Uptime() - computed)));
  }
  AddSheetNotes(report, answer.notes);
  AddAll(answer.notes, notes);
  MakePrintable(answer.notes);
  return answer;
}

std::string PrintableMessage(const Status& status) { return PrintableLines(status.message()); }

}  // namespace jfrview
