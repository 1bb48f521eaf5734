#include "tool/pages/html_table.h"

#include <absl/strings/str_replace.h>

#include "query/values/value_format.h"
#include "tool/pages/html.h"

namespace jfrview {
namespace {

std::string_view ClassOf(const Column& column) {
  return column.type.is_textual() ? "name" : "number";
}

std::string HtmlCell(const Sheet& sheet, size_t place, const Value& value,
                     const absl::TimeZone& zone) {
  const Column& column = sheet.table.columns[place];
  std::string text = HtmlText(sheet.CellText(place, value, zone));
  // A long name then wraps between its parts.
  if (column.type.is_textual())
    text = absl::StrReplaceAll(text, {{".", ".<wbr>"}, {"(", "<wbr>("}});
  return fmt::format(R"(<td class="{}">{}</td>)", ClassOf(column), text);
}

std::string HtmlRows(const Sheet& sheet, const absl::TimeZone& zone) {
  const Table& table = sheet.table;
  std::string html = "<table><thead><tr>";
  for (const Column& column : table.columns)
    html += fmt::format(R"(<th class="{}">{}</th>)", ClassOf(column), HtmlText(column.label));
  html += "</tr></thead><tbody>\n";
  for (const std::vector<Value>& row : std::span(table.rows).first(table.shown)) {
    html += "<tr>";
    for (size_t i = 0; i < table.columns.size(); ++i) html += HtmlCell(sheet, i, row[i], zone);
    html += "</tr>\n";
  }
  return html + "</tbody></table>";
}

std::string HtmlForm(const Sheet& sheet, const absl::TimeZone& zone) {
  const Table& table = sheet.table;
  std::string html = R"(<table class="form"><tbody>)";
  for (size_t i = 0; i < table.columns.size(); ++i) {
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", HtmlText(table.columns[i].label),
                        HtmlText(sheet.CellText(i, table.rows.front()[i], zone)));
  }
  return html + "</tbody></table>";
}

std::string HtmlCut(const Sheet& sheet, const absl::TimeZone& zone) {
  const Table& table = sheet.table;
  if (sheet.is_form || table.shown == table.rows.size()) return "";
  return fmt::format(R"(<p class="cut">The first {} of {} rows.</p>)", table.shown,
                     FormatValue(Value::Unsigned(table.rows.size()), {Kind::kNumber}, zone));
}

}  // namespace

std::string RenderHtmlTable(const Sheet& sheet, const absl::TimeZone& zone) {
  return fmt::format(
      R"(<article class="card" id="view-{0}"><header><h3>{1}</h3><code>{0}</code></header>)"
      "<div class=\"rows\">{2}</div>{3}{4}</article>\n",
      HtmlText(sheet.name), HtmlText(sheet.FullTitle()),
      sheet.is_form ? HtmlForm(sheet, zone) : HtmlRows(sheet, zone), HtmlCut(sheet, zone),
      HtmlNotes(sheet.notes));
}

}  // namespace jfrview
