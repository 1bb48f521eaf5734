#include "views/run/make_sheets.h"

#include <array>

#include <absl/strings/str_replace.h>

#include "base/suggest.h"
#include "base/text.h"
#include "query/sql/sql_parser.h"
#include "views/run/schema_sheets.h"

namespace jfrview {
namespace {

// A row for each event of the types that `name` matches, of which `first` is one.
StatusOr<View> EventView(const std::string& name, const Type& first) {
  const bool is_many = IsPattern(name);
  View view{.name = is_many ? name : first.name,
            .title = is_many ? "" : first.label,
            .is_portable = false};
  View::Recipe& recipe = view.recipes.emplace_back();
  recipe.text = fmt::format("SELECT * FROM \"{}\"{}", absl::StrReplaceAll(name, {{"\"", "\"\""}}),
                            first.FindField("startTime") != nullptr ? " ORDER BY startTime" : "");
  ASSIGN_OR_RETURN(Statement statement, ParseStatement(recipe.text));
  recipe.query = std::move(statement.select);
  return view;
}

StatusOr<std::vector<View>> EventViews(const Question& question, const Schema& schema) {
  const Request& request = question.request;
  std::vector<View> views;
  if (question.kind == Question::Kind::kAllEvents) {
    for (const Type* event : schema.events()) {
      ASSIGN_OR_RETURN(views.emplace_back(), EventView(event->name, *event));
    }
    return views;
  }
  const std::vector<const Type*> matches = schema.Matches(request.view);
  if (matches.empty()) {
    std::vector<std::string_view> names = {"types", kTriageView, kFlameView, "all-views",
                                           "all-events"};
    for (const View* view : question.catalog->Views()) names.push_back(view->name);
    for (const std::string_view event : schema.Names()) names.push_back(event);
    return absl::NotFoundError(fmt::format("there is no view or event type named '{}'{}",
                                           Printable(request.view),
                                           DidYouMean(request.view, names)));
  }
  ASSIGN_OR_RETURN(views.emplace_back(), EventView(request.view, *matches.front()));
  return views;
}

StatusOr<std::vector<Sheet>> Only(StatusOr<Sheet> sheet, const Request& request) {
  std::vector<Sheet> sheets;
  ASSIGN_OR_RETURN(sheets.emplace_back(), std::move(sheet));
  size_t& shown = sheets.front().table.shown;
  if (request.limit.value_or(0) != 0) shown = std::min<size_t>(shown, *request.limit);
  return sheets;
}

StatusOr<std::vector<Sheet>> RunStatement(const Statement& statement, const RunContext& context) {
  if (statement.form == Statement::Form::kShowEvents)
    return Only(ListEventTypes(context), context.request);
  if (statement.form == Statement::Form::kShowFields)
    return Only(ListFields(statement.select, context.schema), context.request);
  const View view{.name = "query",
                  .is_portable = false,
                  .recipes = {{statement.select, *context.request.query}}};
  return RunViews(std::array{&view}, context);
}

// A deadline that has passed, or data that cannot be read at all, would fail every view alike.
bool IsFaultOfOneView(const Status& status) {
  return IsUsageError(status) || absl::IsResourceExhausted(status) || absl::IsNotFound(status);
}

// If a collection fails, its halves are tried by themselves, down to the views that are at fault.
StatusOr<std::vector<Sheet>> RunEach(std::span<const View* const> views,
                                     const RunContext& context) {
  StatusOr<std::vector<Sheet>> all = RunViews(views, context);
  if (all.ok() || !IsFaultOfOneView(all.status())) return all;
  if (views.size() == 1) {
    const View& view = *views.front();
    const std::string message =
        fmt::format("The view {} has failed: {}.", view.name, all.status().message());
    return std::vector{
        Sheet{.name = view.name, .title = view.title, .notes = {{NoteCode::kFailed, message}}}};
  }
  ASSIGN_OR_RETURN(std::vector<Sheet> sheets, RunEach(views.first(views.size() / 2), context));
  ASSIGN_OR_RETURN(std::vector<Sheet> rest, RunEach(views.subspan(views.size() / 2), context));
  std::ranges::move(rest, std::back_inserter(sheets));
  return sheets;
}

}  // namespace

StatusOr<std::vector<Sheet>> MakeSheets(const Question& question, const RunContext& context) {
  if (question.statement) return RunStatement(*question.statement, context);
  const auto run = question.is_collection() ? RunEach : RunViews;
  if (!question.views.empty()) return run(question.views, context);
  if (question.kind == Question::Kind::kTypes) {
    ASSIGN_OR_RETURN(Sheet types, ListEventTypes(context));
    types.is_type_list = true;
    return Only(std::move(types), question.request);
  }
  ASSIGN_OR_RETURN(const std::vector<View> of_events, EventViews(question, context.schema));
  std::vector<const View*> views;
  views.reserve(of_events.size());
  for (const View& view : of_events) views.push_back(&view);
  ASSIGN_OR_RETURN(std::vector<Sheet> sheets, run(views, context));
  for (Sheet& sheet : sheets) sheet.has_blank_line_after = question.is_collection();
  return sheets;
}

}  // namespace jfrview
