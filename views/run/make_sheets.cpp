#include "views/run/make_sheets.h"

#include <array>

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include "base/suggest.h"
#include "base/text.h"
#include "query/sql/sql_parser.h"
#include "views/run/schema_sheets.h"

namespace jfrview {
namespace {

bool Names(const Request& request, std::string_view name) {
  return !request.query && absl::EqualsIgnoreCase(request.view, name);
}

// A view of the user's own hides such a name.
bool NamesBuiltin(const Request& request, std::string_view name, const Catalog& catalog) {
  return Names(request, name) && catalog.Find(name) == nullptr;
}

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

StatusOr<std::vector<View>> EventViews(const Request& request, const Catalog& catalog,
                                       const Schema& schema) {
  std::vector<View> views;
  if (Names(request, "all-events")) {
    for (const Type* event : schema.events()) {
      ASSIGN_OR_RETURN(views.emplace_back(), EventView(event->name, *event));
    }
    return views;
  }
  const std::vector<const Type*> matches = schema.Matches(request.view);
  if (matches.empty()) {
    std::vector<std::string_view> names = {"types", kTriageView, kFlameView, "all-views",
                                           "all-events"};
    for (const View* view : catalog.Views()) names.push_back(view->name);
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

StatusOr<std::vector<Sheet>> RunStatement(const std::string& text, const RunContext& context) {
  ASSIGN_OR_RETURN(Statement statement, ParseStatement(text));
  if (statement.form == Statement::Form::kShowEvents)
    return Only(ListEventTypes(context), context.request);
  if (statement.form == Statement::Form::kShowFields)
    return Only(ListFields(statement.select, context.schema), context.request);
  const View view{
      .name = "query", .is_portable = false, .recipes = {{std::move(statement.select), text}}};
  return RunViews(std::array{&view}, context);
}

}  // namespace

bool IsCollection(const Request& request) {
  return Names(request, "all-views") || Names(request, "all-events");
}

bool IsStatusView(const Request& request, const Catalog& catalog) {
  return NamesBuiltin(request, "status", catalog);
}

bool IsFlame(const Request& request, const Catalog& catalog) {
  return NamesBuiltin(request, kFlameView, catalog);
}

bool IsTriage(const Request& request, const Catalog& catalog) {
  return NamesBuiltin(request, kTriageView, catalog);
}

bool GivesCollapsedStacks(const Request& request, const Catalog& catalog) {
  return IsFlame(request, catalog) &&
         (request.format == Format::kText || request.format == Format::kCollapsed);
}

std::vector<const View*> ViewsNamed(const Request& request, const Catalog& catalog) {
  if (Names(request, "all-views")) return catalog.InReportOrder();
  if (IsTriage(request, catalog)) {
    std::vector<const View*> views = catalog.Rules();
    views.push_back(catalog.Find(kVitalSignsView));
    return views;
  }
  const View* view =
      request.query
          ? nullptr
          : catalog.Find(IsFlame(request, catalog) ? "flame-" + request.flame_type.value_or("cpu")
                                                   : request.view);
  return view != nullptr ? std::vector{view} : std::vector<const View*>();
}

StatusOr<std::vector<Sheet>> MakeSheets(const Catalog& catalog, const RunContext& context) {
  const Request& request = context.request;
  if (request.query) return RunStatement(*request.query, context);
  std::vector<const View*> views = ViewsNamed(request, catalog);
  if (!views.empty()) return RunViews(views, context);
  if (request.view == "types") return Only(ListEventTypes(context), request);
  ASSIGN_OR_RETURN(const std::vector<View> of_events, EventViews(request, catalog, context.schema));
  for (const View& view : of_events) views.push_back(&view);
  return RunViews(views, context);
}

}  // namespace jfrview
