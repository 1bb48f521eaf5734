#include "views/render/csv_format.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "views/render/raw_value.h"

namespace jfrview {
namespace {

std::string CsvText(std::string_view raw) {
  std::string text = Printable(raw);
  // A spreadsheet would run it as a formula. The last four are the same signs in full width.
  const std::string_view start =
      std::string_view(text).substr(std::min(text.find_first_not_of(' '), text.size()));
  for (const std::string_view sign : {"=", "+", "-", "@", "＝", "＋", "－", "＠"}) {
    if (!start.starts_with(sign)) continue;
    text.insert(0, "'");
    break;
  }
  // With semicolons too, at which some spreadsheets would start a new cell.
  if (!text.empty() && text.find_first_of(",;\"") == std::string::npos) return text;
  return "\"" + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + "\"";
}

std::string CsvValue(const Value& value, ValueType type, const absl::TimeZone& zone) {
  if (value.is_null()) return "";
  if (HasItems(type)) {
    return CsvText(absl::StrJoin(value.items(), " | ", [&](std::string* out, const Value& item) {
      *out += item.is_null() ? "" : Raw(item, type.item_type(), zone).text;
    }));
  }
  const RawValue raw = Raw(value, type, zone);
  return raw.is_text ? CsvText(raw.text) : raw.text;
}

template <typename CellAt>
void AppendCsvLine(size_t cells, const CellAt& cell_at, std::string& out) {
  for (size_t i = 0; i < cells; ++i) out.append(i == 0 ? "" : ",").append(cell_at(i));
  out += "\r\n";
}

}  // namespace

Status RenderCsv(const RenderInput& input, const Budget& budget, std::string& out) {
  // Every line of a CSV file has the same fields, so several tables become one with a line a cell.
  if (input.is_collection) out += "view,row,column,value\r\n";
  for (const Sheet& sheet : input.sheets) {
    const Table& table = sheet.table;
    const size_t columns = table.columns.size();
    const auto name = [&](size_t i) { return CsvText(table.columns[i].name); };
    if (!input.is_collection) AppendCsvLine(columns, name, out);
    for (size_t row = 0; row < table.shown; ++row) {
      RETURN_IF_ERROR(budget.CheckGrowing(row, out));
      const auto cell = [&](size_t i) {
        return CsvValue(table.rows[row][i], table.columns[i].type, input.zone);
      };
      if (!input.is_collection) AppendCsvLine(columns, cell, out);
      for (size_t i = 0; input.is_collection && i < columns; ++i) {
        out += fmt::format("{},{},{},{}\r\n", CsvText(sheet.name), row + 1, name(i), cell(i));
      }
    }
  }
  return OkStatus();
}

}  // namespace jfrview
