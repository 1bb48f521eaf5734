#include "views/render/csv_format.h"

#include <algorithm>
#include <utility>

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

// Empty unless the sheet is partial, or has shares of few samples and no count that shows it.
std::string Caveats(const Sheet& sheet, const Notes& shared) {
  const bool has_count = std::ranges::any_of(sheet.table.columns, [](const Column& column) {
    return column.role == Column::Role::kAmount && column.type == ValueType{Kind::kNumber};
  });
  std::vector<std::string> texts;
  for (const Notes* notes : {&shared, &sheet.notes}) {
    for (const Note& note : *notes) {
      if (MeansPartial(note.code) && !note.is_routine) texts.push_back("Partial: " + note.message);
      if (note.code == NoteCode::kFewSamples && !has_count) texts.push_back(note.message);
    }
  }
  return texts.empty() ? "" : CsvText(absl::StrJoin(texts, " "));
}

Status AppendCsvTable(const Sheet& sheet, std::string caveats, const absl::TimeZone& zone,
                      const Budget& budget, std::string& out) {
  const Table& table = sheet.table;
  const size_t columns = table.columns.size();
  const size_t cells = columns + (caveats.empty() ? 0 : 1);
  AppendCsvLine(
      cells, [&](size_t i) { return i < columns ? CsvText(table.columns[i].name) : "#note"; }, out);
  for (size_t row = 0; row < table.shown; ++row) {
    RETURN_IF_ERROR(budget.CheckGrowing(row, out));
    const auto cell = [&](size_t i) {
      return i < columns ? CsvValue(table.rows[row][i], table.columns[i].type, zone)
                         : std::exchange(caveats, "");
    };
    AppendCsvLine(cells, cell, out);
  }
  if (!caveats.empty())
    AppendCsvLine(cells, [&](size_t i) { return i < columns ? "" : caveats; }, out);
  return OkStatus();
}

// Every line of a CSV file has the same fields, so several tables become one with a line a cell.
Status AppendCsvCells(const Sheet& sheet, const std::string& caveats, const absl::TimeZone& zone,
                      const Budget& budget, std::string& out) {
  const Table& table = sheet.table;
  if (!caveats.empty()) out += fmt::format("{},0,#note,{}\r\n", CsvText(sheet.name), caveats);
  for (size_t row = 0; row < table.shown; ++row) {
    RETURN_IF_ERROR(budget.CheckGrowing(row, out));
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const Column& column = table.columns[i];
      out += fmt::format("{},{},{},{}\r\n", CsvText(sheet.name), row + 1, CsvText(column.name),
                         CsvValue(table.rows[row][i], column.type, zone));
    }
  }
  return OkStatus();
}

}  // namespace

Status RenderCsv(const RenderInput& input, bool with_notes, const Budget& budget,
                 std::string& out) {
  if (input.is_collection) out += "view,row,column,value\r\n";
  for (const Sheet& sheet : input.sheets) {
    const std::string caveats = with_notes ? Caveats(sheet, input.notes) : "";
    RETURN_IF_ERROR(input.is_collection ? AppendCsvCells(sheet, caveats, input.zone, budget, out)
                                        : AppendCsvTable(sheet, caveats, input.zone, budget, out));
  }
  return OkStatus();
}

}  // namespace jfrview
