#include "tool/pages/html_table.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "query/values/call_path.h"
#include "query/values/value_format.h"
#include "tool/pages/html.h"
#include "views/render/wait_tree.h"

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

// As in text, a path stands below its row.
std::string HtmlPath(const Sheet& sheet, std::span<const Value> row, const absl::TimeZone& zone) {
  std::string text;
  for (size_t i = 0; i < row.size(); ++i) {
    if (!sheet.styles[i].is_below || row[i].is_null()) continue;
    const bool is_call = sheet.table.columns[i].type.kind == Kind::kMethod;
    text += text.empty() ? "" : " > ";
    text += is_call ? FormatPath(Value(), row[i]) : sheet.CellText(i, row[i], zone);
  }
  if (text.empty()) return "";
  return fmt::format(R"(<tr class="path"><td colspan="{}">{}</td></tr>)",
                     std::ranges::count(sheet.styles, false, &ColumnStyle::is_below),
                     HtmlText(text));
}

std::string HtmlRows(const Sheet& sheet, const absl::TimeZone& zone, std::string_view marked) {
  const Table& table = sheet.table;
  std::vector<size_t> beside;
  std::string html = "<table><thead><tr>";
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (sheet.styles[i].is_below) continue;
    beside.push_back(i);
    html += fmt::format(R"(<th class="{}">{}</th>)", ClassOf(table.columns[i]),
                        HtmlText(table.columns[i].label));
  }
  html += "</tr></thead><tbody>\n";
  for (const std::vector<Value>& row : std::span(table.rows).first(table.shown)) {
    html += NamesMethod(row, marked) ? R"(<tr class="marked">)" : "<tr>";
    for (const size_t i : beside) html += HtmlCell(sheet, i, row[i], zone);
    html += "</tr>" + HtmlPath(sheet, row, zone) + "\n";
  }
  return html + "</tbody></table>";
}

// The lines of its text, each indented as a whole, so that they can wrap.
std::string HtmlWaitTree(const Sheet& sheet) {
  constexpr int kUncut = 2000;
  std::string text;
  const Budget unlimited;
  Output output{unlimited, text};
  RenderWaitTree(sheet, {.width = kUncut}, output).IgnoreError();
  const std::vector<std::string_view> lines = absl::StrSplit(text, '\n', absl::SkipEmpty());
  std::string html;
  for (std::string_view line : std::span(lines).subspan(std::min<size_t>(lines.size(), 2))) {
    const size_t indent = std::min(line.find_first_not_of(' '), line.size());
    line.remove_prefix(indent);
    const bool is_waiter = absl::ConsumePrefix(&line, "+- ");
    html += fmt::format(R"(<p class="{}" style="margin-left:{}ch">{}</p>)",
                        is_waiter ? "waiter" : (indent == 0 ? "root" : "path"),
                        std::min<size_t>(indent, 24), HtmlText(line));
  }
  return fmt::format(R"(<div class="tree">{}</div>)", html);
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

bool NamesMethod(std::span<const Value> row, std::string_view method) {
  return !method.empty() && std::ranges::any_of(row, [&](const Value& value) {
    return !value.is_list() && value.text() == method;
  });
}

std::string HtmlSheetBody(const Sheet& sheet, const absl::TimeZone& zone, std::string_view marked) {
  const std::string rows =
      sheet.is_wait_tree ? HtmlWaitTree(sheet)
                         : (sheet.is_form ? HtmlForm(sheet, zone) : HtmlRows(sheet, zone, marked));
  return fmt::format(R"(<div class="rows" tabindex="0">{}</div>{}{})", rows, HtmlCut(sheet, zone),
                     HtmlNotes(sheet.notes));
}

std::string RenderHtmlTable(const Sheet& sheet, const absl::TimeZone& zone, std::string_view more) {
  return fmt::format(
      R"(<article class="card view" id="view-{0}"><header><h3>{1}</h3><code>{0}</code></header>)"
      "<div class=\"whole\">{2}</div>{3}</article>\n",
      HtmlText(sheet.name), HtmlText(sheet.FullTitle()), HtmlSheetBody(sheet, zone), more);
}

}  // namespace jfrview
