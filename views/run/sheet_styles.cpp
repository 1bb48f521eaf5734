#include "views/run/sheet_styles.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "base/lists.h"
#include "views/catalog/catalog.h"

namespace jfrview {

void QualifyDuplicateNames(Table& table) {
  for (size_t column = 0; table.grouped && column < table.columns.size(); ++column) {
    absl::flat_hash_map<std::string, std::pair<std::string, bool>> qualifiers;
    const auto shown = std::span(table.rows).first(table.shown);
    for (const std::vector<Value>& row : shown) {
      const Value& value = row[column];
      if (value.qualifier().empty()) continue;
      auto& [first, differs] =
          qualifiers.try_emplace(value.text(), value.qualifier(), false).first->second;
      differs |= first != value.qualifier();
    }
    for (std::vector<Value>& row : shown) {
      const auto found = qualifiers.find(row[column].text());
      if (found != qualifiers.end() && found->second.second) row[column] = row[column].Qualified();
    }
  }
}

Status ApplyStyles(const View& view, const Select& query, Sheet& sheet) {
  std::vector<Column>& columns = sheet.table.columns;
  sheet.styles.resize(columns.size());
  for (const ColumnStyle& style : view.columns) {
    const auto column = std::find_if(columns.begin(), columns.end(),
                                     [&](const Column& other) { return other.name == style.name; });
    if (column == columns.end())
      return query.source->ErrorAt(style.offset, "the query has no column of this name");
    column->label = style.label.value_or(column->field_label);
    sheet.styles[column - columns.begin()] = style;
  }
  return OkStatus();
}

bool HasJdkLayout(const View& view) {
  if (view.group.empty()) return view.name != "query";
  return !IsIn(std::array{kDiagnosisGroup, kTriageGroup, kUserGroup}, view.group);
}

void MarkIdentifiers(Sheet& sheet) {
  constexpr std::string_view kNames[] = {"port", "line", "lineNumber", "bci", "pid", "id"};
  for (size_t i = 0; i < sheet.styles.size(); ++i) {
    const Column& column = sheet.table.columns[i];
    const std::string_view name = std::string_view(column.name).substr(column.name.rfind('.') + 1);
    sheet.styles[i].is_identifier =
        column.type == ValueType{Kind::kNumber} && column.role != Column::Role::kAmount &&
        (IsIn(kNames, name) || name.ends_with("Id") || column.field_label.ends_with(" Port") ||
         column.field_label.ends_with("Line Number"));
  }
}

}  // namespace jfrview
