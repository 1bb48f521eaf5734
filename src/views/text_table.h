#pragma once

#include <string>
#include <string_view>

#include <absl/time/time.h>

#include "base/budget.h"
#include "query/table.h"

namespace jfrview {

struct TextStyle {
  // 0 chooses one from the content.
  int width = 0;
  int cell_height = 1;
  bool truncate_beginning = false;
  // Adds the columns' names under their headings.
  bool verbose = false;
  absl::TimeZone zone;
};

// Appends a table with at least one column, in the layout of JDK 25's `jfr view`.
Status RenderTextTable(const Table& table, std::string_view title, const TextStyle& style,
                       const Budget& budget, std::string& out);

}  // namespace jfrview
