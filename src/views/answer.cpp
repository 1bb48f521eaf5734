#include "views/answer.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/suggest.h"
#include "base/text.h"
#include "parser/scan.h"
#include "query/execute.h"
#include "query/planner.h"
#include "query/sql_parser.h"
#include "views/text_table.h"
#include "views/type_list.h"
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

// A view with a row for each event of the type that the request names.
StatusOr<View> EventView(const std::string& name, const Catalog& catalog, const Schema& schema,
                         Notes& notes) {
  const std::vector<const Type*> matches = schema.Matches(name);
  if (matches.empty()) {
    std::vector<std::string_view> names = {"types"};
    for (const View& view : catalog.views()) names.push_back(view.name);
    for (const std::string_view event : schema.Names()) names.push_back(event);
    return absl::NotFoundError(fmt::format("there is no view or event type named '{}'{}",
                                           Printable(name), DidYouMean(name, names)));
  }
  const Type& event = *matches.front();
  if (matches.size() > 1) {
    notes.push_back({"ambiguous", fmt::format("This is {}. For {}, give the full name.", event.name,
                                              matches[1]->name)});
  }
  View view{.name = event.name, .title = event.label};
  view.query_text =
      fmt::format("SELECT * FROM \"{}\"{}", absl::StrReplaceAll(event.name, {{"\"", "\"\""}}),
                  event.FindField("startTime") != nullptr ? " ORDER BY startTime" : "");
  ASSIGN_OR_RETURN(view.query, ParseQuery(view.query_text));
  return view;
}

Status ApplyColumnStyles(const View& view, std::vector<Column>& columns) {
  for (const ColumnStyle& style : view.columns) {
    const auto column = std::find_if(columns.begin(), columns.end(),
                                     [&](const Column& other) { return other.name == style.name; });
    if (column == columns.end()) {
      return view.query.source->ErrorAt(style.offset, "the query has no column of this name");
    }
    column->label = style.label;
  }
  return OkStatus();
}

Status RunView(const View& view, const Schema& schema, const TextStyle& style, Scan& scan,
               Answer& answer) {
  const absl::Duration started = Uptime();
  const PlanOptions options{.tolerate_missing = true,
                            .frames_shown = static_cast<size_t>(style.cell_height)};
  ASSIGN_OR_RETURN(Plan plan, MakePlan(view.query, schema, options));
  RETURN_IF_ERROR(ApplyColumnStyles(view, plan.columns));
  answer.notes.insert(answer.notes.end(), plan.notes.begin(), plan.notes.end());
  const absl::Duration planned = Uptime();
  ASSIGN_OR_RETURN(const Table table, Execute(plan, scan));
  const absl::Duration executed = Uptime();
  if (table.rows.empty() || table.columns.empty()) {
    answer.text += fmt::format("\nNo events found for '{}'.\n",
                               Printable(view.title.empty() ? view.name : view.title));
  } else {
    RETURN_IF_ERROR(RenderTextTable(table, view.title, style, scan.budget(), answer.text));
  }
  if (style.verbose) {
    const auto took = [](absl::Duration span) {
      return FormatDuration(absl::ToInt64Nanoseconds(span));
    };
    answer.text +=
        fmt::format("\n{}\n\nExecution: query-validation={}, aggregation={}, formatting={}\n",
                    PrintableLines(view.query_text), took(planned - started),
                    took(executed - planned), took(Uptime() - executed));
  }
  return OkStatus();
}

Status Render(const Request& request, const Catalog& catalog, const absl::TimeZone& zone,
              Scan& scan, Answer& answer) {
  const Schema schema(scan.metadata());
  const TextStyle style{.width = request.width,
                        .cell_height = std::max(request.cell_height, 1),
                        .truncate_beginning = request.truncate_beginning,
                        .verbose = request.verbose,
                        .zone = zone};
  if (const View* view = catalog.Find(request.view))
    return RunView(*view, schema, style, scan, answer);
  if (request.view == "types") {
    ASSIGN_OR_RETURN(const EventCounts counts, CountEvents(scan));
    answer.text = RenderTypeList(schema, counts);
    return OkStatus();
  }
  ASSIGN_OR_RETURN(const View view, EventView(request.view, catalog, schema, answer.notes));
  return RunView(view, schema, style, scan, answer);
}

}  // namespace

StatusOr<Answer> AnswerRequest(const Request& request, const Catalog& catalog, const Source& source,
                               Budget& budget) {
  const WindowLimits limits = LimitsOf(request, source);
  const Window window = ChooseWindow(source.recording.chunks, limits);
  Answer answer{.notes = WindowNotes(source.recording, limits, window, source.zone)};
  if (!window.chunks.empty()) answer.span = {window.start, window.end};

  Scan scan(source.recording, window, budget, source.threads);
  RETURN_IF_ERROR(scan.Prepare());
  RETURN_IF_ERROR(Render(request, catalog, source.zone, scan, answer));
  for (Note& note : scan.notes()) answer.notes.push_back(std::move(note));
  for (Note& note : answer.notes) note.message = Printable(note.message);
  return answer;
}

std::string PrintableMessage(const Status& status) { return PrintableLines(status.message()); }

}  // namespace jfrview
