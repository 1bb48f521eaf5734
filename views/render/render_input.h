// What a format for tables renders, all of it borrowed. docs/output.md describes the formats.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <absl/time/time.h>

#include "base/budget.h"
#include "parser/format/time_range.h"
#include "views/render/output.h"
#include "views/result/sheet.h"

namespace jfrview {

struct RenderInput {
  std::span<const Sheet> sheets;
  // Asked for as many, even if there is only one.
  bool is_collection = false;
  // Those that concern all sheets.
  const Notes& notes;
  std::optional<TimeSpan> span;
  absl::TimeZone zone;
  // In JSON, each is one more member of the object, under its key: a form as an object, and any
  // other sheet as a list of them.
  std::vector<std::pair<std::string_view, const Sheet*>> extras;
};

}  // namespace jfrview
