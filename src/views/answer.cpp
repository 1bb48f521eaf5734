#include "views/answer.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "query/sql_parser.h"
#include "query/state_events.h"
#include "views/data_formats.h"
#include "views/make_sheets.h"
#include "views/schema_sheets.h"
#include "views/text_form.h"
#include "views/text_table.h"
#include "views/value_format.h"
#include "views/window_notes.h"

namespace jfrview {
namespace {

constexpr absl::Duration kDefaultLiveAge = absl::Minutes(10);
constexpr uint64_t kDefaultLiveSize = 32 << 20;

WindowLimits LimitsOf(const Request& request, const Source& source) {
  const bool use_defaults = source.live_now && !request.max_age && !request.max_size;
  WindowLimits limits{
      .max_age = absl::ToInt64Nanoseconds(
          use_defaults ? kDefaultLiveAge : request.max_age.value_or(absl::ZeroDuration())),
      .max_size = use_defaults ? kDefaultLiveSize : request.max_size.value_or(0)};
  if (source.live_now) limits.now = absl::ToUnixNanos(*source.live_now);
  return limits;
}

std::string PrintableLines(std::string_view text) {
  return absl::StrJoin(absl::StrSplit(text, '\n'), "\n",
                       [](std::string* out, std::string_view line) { *out += Printable(line); });
}

std::vector<std::string> EventTypesOfViews(const Request& request, const Catalog& catalog) {
  std::vector<std::string> names;
  for (const View& view : ViewsNamed(request, catalog)) {
    for (const View::Recipe& recipe : view.recipes) {
      for (std::string& name : EventNamesIn(recipe.query)) names.push_back(std::move(name));
    }
  }
  return names;
}

// Events that describe a state may be in no chunk of the window. The newest finished one has them.
void AddChunkForState(std::span<const ChunkLocation> chunks, Window& window) {
  size_t newest = chunks.size() - 1;
  while (newest > 0 && !chunks[newest].header.finished) --newest;
  if (window.chunks.empty() || newest < window.chunks.front())
    window.chunks.insert(window.chunks.begin(), newest);
}

Status RenderSheetAsText(const Sheet& sheet, const Request& request, const TextStyle& style,
                         const Budget& budget, std::string& out) {
  if (sheet.name == "types" && !request.query && sheet.query_text.empty()) {
    out += RenderTypeList(sheet);
  } else if (sheet.empty()) {
    out += fmt::format("\nNo events found for '{}'.\n",
                       Printable(sheet.title.empty() ? sheet.name : sheet.title));
  } else {
    RETURN_IF_ERROR(sheet.is_form ? RenderTextForm(sheet, style, out)
                                  : RenderTextTable(sheet, style, budget, out));
  }
  if (style.verbose && !sheet.query_text.empty())
    out += "\n" + PrintableLines(sheet.query_text) + "\n";
  return OkStatus();
}

Status RenderText(const Report& report, const Request& request, const Budget& budget,
                  std::string& out) {
  const TextStyle style{request.width, request.cell_height, request.truncate_beginning,
                        request.verbose, report.zone};
  for (const Sheet& sheet : report.sheets) {
    RETURN_IF_ERROR(RenderSheetAsText(sheet, request, style, budget, out));
    if (absl::EqualsIgnoreCase(request.view, "all-events")) out += '\n';
  }
  return OkStatus();
}

Status Render(const Report& report, const Request& request, const Budget& budget,
              std::string& out) {
  switch (request.format) {
    case Format::kJson:
      return RenderJson(report, budget, out);
    case Format::kCsv:
      return RenderCsv(report, budget, out);
    case Format::kMarkdown:
      return RenderMarkdown(report, budget, out);
    case Format::kText:
      break;
  }
  return RenderText(report, request, budget, out);
}

// Among many sheets a note says which it is about, and "nothing happened" goes without saying.
void AddSheetNotes(const Report& report, Notes& notes) {
  for (const Sheet& sheet : report.sheets) {
    for (const Note& note : sheet.notes) {
      if (!report.is_collection) {
        notes.push_back(note);
      } else if (note.code != "no-events") {
        notes.push_back({note.code, sheet.name + ": " + note.message});
      }
    }
  }
}

}  // namespace

Preparation PreparationFor(const Request& request, const Catalog& catalog) {
  Preparation preparation;
  for (const std::string& name : EventTypesOfViews(request, catalog)) {
    preparation.close_chunk |= StateEventOf(name) == StateEvent::kAtChunkEnd;
    preparation.emit_old_objects |= name.ends_with("OldObjectSample");
  }
  return preparation;
}

StatusOr<Answer> AnswerRequest(const Request& request, const Catalog& catalog, const Source& source,
                               Budget& budget) {
  const absl::Duration started = Uptime();
  const std::vector<ChunkLocation>& chunks = source.recording.chunks;
  const WindowLimits limits = LimitsOf(request, source);
  Window window = ChooseWindow(chunks, limits);
  Notes notes = WindowNotes(source.recording, limits, window, source.zone);
  Answer answer;
  if (!window.chunks.empty()) answer.span = {window.start, window.end};
  const std::vector<std::string> event_types = EventTypesOfViews(request, catalog);
  const auto is_state = [](const std::string& name) {
    return StateEventOf(name) != StateEvent::kNo;
  };
  if (std::any_of(event_types.begin(), event_types.end(), is_state))
    AddChunkForState(chunks, window);

  Scan scan(source.recording, std::move(window), budget, source.threads);
  RETURN_IF_ERROR(scan.Prepare());
  const Schema schema(scan.metadata());
  const bool takes_inline_settings =
      chunks.back().header.major == 2 && chunks.back().header.minor > 0;
  ASSIGN_OR_RETURN(
      const std::vector<Sheet> sheets,
      MakeSheets(catalog, {request, schema, scan, source.zone, takes_inline_settings}));
  for (const Notes& more : {scan.notes(), source.notes})
    notes.insert(notes.end(), more.begin(), more.end());

  const absl::Duration computed = Uptime();
  const Report report{sheets, IsCollection(request), notes, answer.span, source.zone};
  RETURN_IF_ERROR(Render(report, request, budget, answer.text));
  if (request.verbose && request.format == Format::kText) {
    answer.text += fmt::format("\nExecution: aggregation={}, formatting={}\n",
                               FormatDuration(absl::ToInt64Nanoseconds(computed - started)),
                               FormatDuration(absl::ToInt64Nanoseconds(Uptime() - computed)));
  }
  AddSheetNotes(report, answer.notes);
  answer.notes.insert(answer.notes.end(), notes.begin(), notes.end());
  for (Note& note : answer.notes) note.message = Printable(note.message);
  return answer;
}

std::string PrintableMessage(const Status& status) { return PrintableLines(status.message()); }

}  // namespace jfrview
