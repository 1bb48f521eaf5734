#include "views/run/schema_sheets.h"

#include <algorithm>
#include <array>

#include <absl/container/flat_hash_map.h>

#include "query/plan/planner.h"
#include "query/sql/sql_parser.h"

namespace jfrview {

StatusOr<Sheet> ListEventTypes(const RunContext& context) {
  ASSIGN_OR_RETURN(Statement count,
                   ParseStatement("SELECT eventType.name, COUNT(*) FROM * GROUP BY 1"));
  const View view{.recipes = {{std::move(count.select)}}};
  ASSIGN_OR_RETURN(const std::vector<Sheet> counted, RunViews(std::array{&view}, context));
  absl::flat_hash_map<std::string_view, int64_t> counts;
  for (const std::vector<Value>& row : counted.front().table.rows)
    counts[row[0].text()] = row[1].integer();
  std::vector<std::vector<Value>> rows;
  for (const Type* event : context.schema.events()) {
    rows.push_back({Value::Text(event->name),
                    event->label.empty() ? Value() : Value::Text(event->label),
                    Value::Integer(counts[event->name]), Value::Boolean(event->experimental)});
  }
  std::sort(rows.begin(), rows.end(),
            [](const auto& a, const auto& b) { return a[0].text() < b[0].text(); });
  return Sheet::Of("types", "Event Types",
                   {{"name", "Name", {Kind::kText}},
                    {"label", "Label", {Kind::kText}},
                    {"events", "Events", {Kind::kNumber}},
                    {"experimental", "Experimental", {Kind::kBoolean}}},
                   std::move(rows));
}

StatusOr<Sheet> ListFields(const Select& show, const Schema& schema) {
  Select everything = show;
  everything.items = {{{.form = Term::Form::kStar}}};
  ASSIGN_OR_RETURN(const Plan plan, MakePlan(everything, schema, {}));
  std::vector<std::vector<Value>> rows;
  for (const Column& column : plan.columns) {
    std::string_view kind = Describe(column.type);
    if (kind.starts_with("a ") || kind.starts_with("an ")) kind.remove_prefix(kind.find(' ') + 1);
    rows.push_back({Value::Text(column.name), Value::Text(kind), Value::Text(column.label)});
  }
  Sheet sheet = Sheet::Of("query", "Fields of " + show.from.front().event_types.front().name,
                          {{"name", "Name", {Kind::kText}},
                           {"type", "Type", {Kind::kText}},
                           {"label", "Label", {Kind::kText}}},
                          std::move(rows));
  sheet.notes = plan.notes;
  return sheet;
}

}  // namespace jfrview
