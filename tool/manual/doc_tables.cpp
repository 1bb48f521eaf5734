#include "tool/manual/doc_tables.h"

#include <map>

#include <absl/strings/str_replace.h>

#include "views/render/help.h"

namespace jfrview {
namespace {

std::string MarkdownTable(std::string_view headings, const HelpEntries& entries) {
  std::string table = fmt::format("| {} |\n|---|---|\n", headings);
  for (const auto& [name, text] : entries)
    table += fmt::format("| `{}` | {} |\n", name, absl::StrReplaceAll(text, {{"|", "\\|"}}));
  return table;
}

StatusOr<std::string> TableUnder(std::string_view heading) {
  const Catalog catalog = Catalog::Builtin();
  for (const HelpSection& section : ViewSections(catalog)) {
    if (section.heading == heading) return MarkdownTable("View | Shows", section.entries);
  }
  if (heading != "Rules") return DataError("there is no table '{}'", heading);
  std::multimap<int, const View*> by_rank;
  for (const View* view : catalog.Rules()) by_rank.emplace(view->rule.value_or(Rule()).rank, view);
  HelpEntries entries;
  for (const auto& [rank, view] : by_rank) entries.emplace_back(view->name, view->description);
  return MarkdownTable("Rule | Threshold", entries);
}

}  // namespace

StatusOr<std::string> FillDocTables(std::string_view page) {
  constexpr std::string_view kOpening = "<!-- generated: ";
  constexpr std::string_view kOpeningEnd = " -->\n";
  std::string filled;
  for (size_t start = 0; (start = page.find(kOpening)) != std::string_view::npos;) {
    start += kOpening.size();
    const size_t heading_end = page.find(kOpeningEnd, start);
    const size_t end = page.find("<!-- end -->", heading_end);
    if (end == std::string_view::npos) return DataError("a generated table has no <!-- end -->");
    ASSIGN_OR_RETURN(const std::string table, TableUnder(page.substr(start, heading_end - start)));
    filled += fmt::format("{}\n{}\n", page.substr(0, heading_end + kOpeningEnd.size()), table);
    page.remove_prefix(end);
  }
  if (filled.empty()) return DataError("it has no generated table");
  return filled.append(page);
}

}  // namespace jfrview
