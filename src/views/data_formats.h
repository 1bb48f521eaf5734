// JSON, CSV and Markdown. docs/output.md describes them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <absl/time/time.h>

#include "base/budget.h"
#include "views/sheet.h"

namespace jfrview {

// All that answers one request.
struct Report {
  std::span<const Sheet> sheets;
  // Asked for as many, even if there is only one.
  bool is_collection = false;
  // Those that concern all sheets.
  const Notes& notes;
  std::optional<std::pair<int64_t, int64_t>> span;
  absl::TimeZone zone;
  // In JSON, each is one more member of the object, under its key: a form as an object, and any
  // other sheet as a list of them.
  std::vector<std::pair<std::string_view, const Sheet*>> extras;
};

Status RenderJson(const Report& report, const Budget& budget, std::string& out);
Status RenderCsv(const Report& report, const Budget& budget, std::string& out);
Status RenderMarkdown(const Report& report, const Budget& budget, std::string& out);

// In double quotes, valid UTF-8, and with no control character unescaped.
std::string JsonString(std::string_view text);
// Printable, and not taken for markup.
std::string MarkdownText(std::string_view text);

}  // namespace jfrview
