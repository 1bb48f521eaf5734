#pragma once

#include <string>
#include <vector>

#include <absl/time/time.h>

#include "base/note.h"
#include "query/values/table.h"
#include "views/catalog/view_file.h"

namespace jfrview {

// The result of one view or query, ready for any format.
struct Sheet {
  std::string name;
  std::string title;
  bool is_form = false;
  bool has_sparklines = false;
  bool is_wait_tree = false;
  bool is_incident_list = false;
  bool shows_dates = false;
  // Its numbers are written just as the JDK writes them.
  bool has_jdk_layout = false;
  // Text shows it as the JDK's `types` does.
  bool is_type_list = false;
  // In text, as the JDK's all-events has.
  bool has_blank_line_after = false;
  Table table;
  // One for each column.
  std::vector<ColumnStyle> styles;
  std::string query_text;
  // How many it is from, if it is about samples.
  std::optional<int64_t> samples;
  // Those are jdk.ExecutionSample events.
  bool is_of_execution_samples = false;
  Notes notes;

  // Shows all its rows, in plain columns.
  static Sheet Of(std::string name, std::string title, std::vector<Column> columns,
                  std::vector<std::vector<Value>> rows);

  bool empty() const { return table.shown == 0 || table.columns.empty(); }
  // Of the first row. Null if there is no such row or column.
  Value ValueOf(std::string_view column_name) const;
  // Both are printable.
  std::string FullTitle() const;
  std::string CellText(size_t column, const Value& value, const absl::TimeZone& zone) const;
};

}  // namespace jfrview
