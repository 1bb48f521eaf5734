#pragma once

#include <optional>
#include <string>

#include <absl/time/time.h>

#include "base/budget.h"
#include "views/render/output.h"
#include "views/result/sheet.h"

namespace jfrview {

// Zero, or nothing, leaves the choice to the view.
struct TextStyle {
  int width = 0;
  int cell_height = 0;
  std::optional<bool> truncate_beginning;
  // Adds the columns' names under their headings.
  bool verbose = false;
  absl::TimeZone zone;
  // As wide as it takes to cut nothing.
  bool uncut = false;
};

// Appends a sheet that is not empty, in the layout of JDK 25's `jfr view`.
Status RenderTextTable(const Sheet& sheet, const TextStyle& style, Output& output);

// One line, from whose beginning is cut what does not fit.
std::string IndentedEnd(std::string_view text, size_t indent, size_t width);

}  // namespace jfrview
