#include "views/render/markdown_format.h"

#include "base/text.h"

namespace jfrview {
namespace {

Status RenderMarkdownSheet(const Sheet& sheet, const RenderInput& input, const Budget& budget,
                           std::string& out) {
  const Table& table = sheet.table;
  const auto line = [&](size_t cells, const auto& cell_at) {
    for (size_t i = 0; i < cells; ++i) out.append("| ").append(cell_at(i)).append(" ");
    out += "|\n";
  };
  const auto cell = [&](size_t row, size_t i) {
    return MarkdownText(sheet.CellText(i, table.rows[row][i], input.zone));
  };
  out += fmt::format("\n## {}\n\n",
                     MarkdownText(sheet.title.empty() ? sheet.name : sheet.FullTitle()));
  const size_t columns = table.columns.size();
  if (sheet.empty()) {
    out += "No events found.\n";
  } else if (sheet.is_form) {
    for (size_t i = 0; i < columns; ++i)
      out += fmt::format("- **{}:** {}\n", MarkdownText(table.columns[i].label), cell(0, i));
  } else {
    line(columns, [&](size_t i) { return MarkdownText(table.columns[i].label); });
    line(columns, [&](size_t i) { return table.columns[i].type.is_textual() ? "---" : "---:"; });
    for (size_t row = 0; row < table.shown; ++row) {
      RETURN_IF_ERROR(budget.CheckGrowing(row, out));
      line(columns, [&](size_t i) { return cell(row, i); });
    }
  }
  return OkStatus();
}

}  // namespace

std::string MarkdownText(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (std::string_view("\\`*_[]<>|&~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

Status RenderMarkdown(const RenderInput& input, const Budget& budget, std::string& out) {
  for (const Sheet& sheet : input.sheets)
    RETURN_IF_ERROR(RenderMarkdownSheet(sheet, input, budget, out));
  return OkStatus();
}

}  // namespace jfrview
