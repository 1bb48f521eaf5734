#include "views/render/csv_format.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>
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

std::vector<RawCells> CsvColumns(const Table& table, const absl::TimeZone& zone) {
  std::vector<RawCells> columns;
  columns.reserve(table.columns.size());
  for (const Column& column : table.columns) columns.emplace_back(column.type, zone, CsvValue, "");
  return columns;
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
                      Output& output) {
  std::string& out = output.text;
  const Table& table = sheet.table;
  const size_t columns = table.columns.size();
  const size_t cells = columns + (caveats.empty() ? 0 : 1);
  AppendCsvLine(
      cells, [&](size_t i) { return i < columns ? CsvText(table.columns[i].name) : "#note"; }, out);
  std::vector<RawCells> texts = CsvColumns(table, zone);
  RETURN_IF_ERROR(table.ForEachShown([&](std::span<const Value> row) {
    for (size_t i = 0; i < columns; ++i) {
      if (i != 0) out += ',';
      texts[i].Append(row[i], out);
    }
    if (cells > columns) out.append(columns == 0 ? "" : ",").append(std::exchange(caveats, ""));
    out += "\r\n";
    return output.NextRow();
  }));
  if (!caveats.empty())
    AppendCsvLine(cells, [&](size_t i) { return i < columns ? "" : caveats; }, out);
  return OkStatus();
}

// Every line of a CSV file has the same fields, so several tables become one with a line a cell.
Status AppendCsvCells(const Sheet& sheet, const std::string& caveats, const absl::TimeZone& zone,
                      Output& output) {
  std::string& out = output.text;
  const Table& table = sheet.table;
  const std::string name = CsvText(sheet.name);
  if (!caveats.empty()) out += fmt::format("{},0,#note,{}\r\n", name, caveats);
  std::vector<RawCells> texts = CsvColumns(table, zone);
  std::vector<std::string> names;
  names.reserve(texts.size());
  for (const Column& column : table.columns) names.push_back(CsvText(column.name));
  size_t number = 0;
  return table.ForEachShown([&](std::span<const Value> row) {
    ++number;
    for (size_t i = 0; i < names.size(); ++i) {
      absl::StrAppend(&out, name, ",", number, ",", names[i], ",");
      texts[i].Append(row[i], out);
      out += "\r\n";
    }
    return output.NextRow();
  });
}

}  // namespace

Status RenderCsv(const RenderInput& input, bool with_notes, Output& output) {
  if (input.is_collection) output.text += "view,row,column,value\r\n";
  for (const Sheet& sheet : input.sheets) {
    const std::string caveats = with_notes ? Caveats(sheet, input.notes) : "";
    RETURN_IF_ERROR(input.is_collection ? AppendCsvCells(sheet, caveats, input.zone, output)
                                        : AppendCsvTable(sheet, caveats, input.zone, output));
  }
  return OkStatus();
}

}  // namespace jfrview
