#include "views/render/markdown_format.h"

#include "base/text.h"

namespace jfrview {
namespace {

Status RenderMarkdownSheet(const Sheet& sheet, const RenderInput& input, Output& output) {
  std::string& out = output.text;
  const Table& table = sheet.table;
  const auto line = [&](size_t cells, const auto& cell_at) {
    for (size_t i = 0; i < cells; ++i) out.append("| ").append(cell_at(i)).append(" ");
    out += "|\n";
  };
  const auto cell = [&](std::span<const Value> row, size_t i) {
    return MarkdownText(sheet.CellText(i, row[i], input.zone));
  };
  out += fmt::format("\n## {}\n\n",
                     MarkdownText(sheet.title.empty() ? sheet.name : sheet.FullTitle()));
  const size_t columns = table.columns.size();
  if (sheet.empty()) {
    const bool has_failed = !sheet.notes.empty() && sheet.notes.front().code == NoteCode::kFailed;
    out += has_failed ? MarkdownText(sheet.notes.front().message) + "\n" : "No events found.\n";
  } else if (sheet.is_form) {
    for (size_t i = 0; i < columns; ++i)
      out += fmt::format("- **{}:** {}\n", MarkdownText(table.columns[i].label),
                         cell(table.rows[0], i));
  } else {
    line(columns, [&](size_t i) { return MarkdownText(table.columns[i].label); });
    line(columns, [&](size_t i) { return table.columns[i].type.is_textual() ? "---" : "---:"; });
    return table.ForEachShown([&](std::span<const Value> row) {
      line(columns, [&](size_t i) { return cell(row, i); });
      return output.NextRow();
    });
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

Status RenderMarkdown(const RenderInput& input, Output& output) {
  for (const Sheet& sheet : input.sheets)
    RETURN_IF_ERROR(RenderMarkdownSheet(sheet, input, output));
  return OkStatus();
}

}  // namespace jfrview
