#include "views/run/schema_sheets.h"

#include <algorithm>
#include <array>

#include <absl/container/flat_hash_map.h>

#include "base/text.h"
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

std::string RenderTypeList(const Sheet& types) {
  std::vector<std::string> entries;
  for (const std::vector<Value>& row : std::span(types.table.rows).first(types.table.shown)) {
    if (row[3].is_true()) continue;
    entries.push_back(Printable(row[0].text().substr(row[0].text().rfind('.') + 1)));
    if (row[2].integer() != 0) entries.back() += fmt::format(" ({})", row[2].integer());
  }
  std::sort(entries.begin(), entries.end());

  const size_t lines = (entries.size() + 1) / 2;
  size_t widths[2] = {};
  for (size_t i = 0; i < entries.size(); ++i)
    widths[i / lines] = std::max(widths[i / lines], TextWidth(entries[i]));
  std::string text = "Event Types (number of events):\n\n";
  for (size_t line = 0; line < lines; ++line) {
    for (size_t i = line; i < entries.size(); i += lines) {
      text += " " + entries[i];
      text.append(widths[i / lines] - TextWidth(entries[i]), ' ');
    }
    text += '\n';
  }
  return text;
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
