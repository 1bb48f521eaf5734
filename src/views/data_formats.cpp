#include "views/data_formats.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"

namespace jfrview {
namespace {

std::string IsoTime(int64_t nanos, const absl::TimeZone& zone) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E9S%Ez", absl::FromUnixNanos(nanos), zone);
}

bool HasItems(ValueType type) { return type.kind == Kind::kList || type.kind == Kind::kStackTrace; }

struct RawValue {
  std::string text;
  bool is_text;
};

// Of a value that is neither null nor a list.
RawValue Raw(const Value& value, ValueType type, const absl::TimeZone& zone) {
  if (value.is_object()) return {std::string(value.text()), true};
  if (type.kind == Kind::kBoolean) return {value.is_true() ? "true" : "false", false};
  if (type.kind == Kind::kTimestamp) return {IsoTime(value.integer(), zone), true};
  if (value.is_integer()) return {std::to_string(value.integer()), false};
  if (value.is_huge()) return {std::to_string(value.huge()), false};
  if (std::isinf(value.real())) return {value.real() > 0 ? "Infinity" : "-Infinity", true};
  return {fmt::format("{}", value.real()), false};
}

std::string JsonValue(const Value& value, ValueType type, const absl::TimeZone& zone) {
  if (value.is_null()) return "null";
  if (HasItems(type)) {
    const auto add = [&](std::string* out, const Value& item) {
      *out += JsonValue(item, type.item_type(), zone);
    };
    return "[" + absl::StrJoin(value.items(), ", ", add) + "]";
  }
  const RawValue raw = Raw(value, type, zone);
  return raw.is_text ? JsonString(raw.text) : raw.text;
}

std::string JsonUnit(ValueType type) {
  constexpr std::string_view kUnits[] = {"",      "bytes",    "bytes/second", "bits", "bits/second",
                                         "hertz", "fraction", "address",      "id"};
  const Kind kind = type.kind == Kind::kList ? type.item : type.kind;
  if (kind == Kind::kDuration) return JsonString("nanoseconds");
  if (kind == Kind::kTimestamp) return JsonString("time");
  return type.unit == Unit::kNone ? "null" : JsonString(kUnits[static_cast<size_t>(type.unit)]);
}

bool MeansPartial(const Note& note) {
  constexpr std::string_view kCodes[] = {"damaged", "gap",        "maxsize",
                                         "stale",   "unfinished", "type-conflict"};
  return std::find(std::begin(kCodes), std::end(kCodes), note.code) != std::end(kCodes);
}

std::vector<std::string> JsonKeys(const Table& table) {
  std::vector<std::string> keys;
  keys.reserve(table.columns.size());
  for (const Column& column : table.columns) keys.push_back(JsonString(column.name));
  return keys;
}

void AppendJsonRow(const Table& table, std::span<const std::string> keys, size_t row,
                   const absl::TimeZone& zone, std::string& out) {
  out += '{';
  for (size_t i = 0; i < keys.size(); ++i) {
    out.append(i == 0 ? "" : ", ").append(keys[i]).append(": ");
    out += JsonValue(table.rows[row][i], table.columns[i].type, zone);
  }
  out += '}';
}

Status AppendJsonRows(const Table& table, const absl::TimeZone& zone, const Budget& budget,
                      std::string& out) {
  const std::vector<std::string> keys = JsonKeys(table);
  out += '[';
  for (size_t row = 0; row < table.shown; ++row) {
    RETURN_IF_ERROR(budget.CheckGrowing(row, out));
    out += row == 0 ? "\n    " : ",\n    ";
    AppendJsonRow(table, keys, row, zone, out);
  }
  out += "\n  ]";
  return OkStatus();
}

Status RenderJsonSheet(const Sheet& sheet, const Report& report, const Budget& budget,
                       std::string& out) {
  const Table& table = sheet.table;
  const std::string window = !report.span ? "null"
                                          : fmt::format(R"({{"start": "{}", "end": "{}"}})",
                                                        IsoTime(report.span->first, report.zone),
                                                        IsoTime(report.span->second, report.zone));
  out += fmt::format("{{\n  \"view\": {},\n  \"title\": {},\n  \"window\": {},\n  \"columns\": [",
                     JsonString(sheet.name), JsonString(sheet.title), window);
  for (const Column& column : table.columns) {
    out += &column == table.columns.data() ? "\n" : ",\n";
    out += fmt::format(R"(    {{"name": {}, "label": {}, "unit": {}}})", JsonString(column.name),
                       JsonString(column.label), JsonUnit(column.type));
  }
  out += "\n  ],\n  \"rows\": ";
  RETURN_IF_ERROR(AppendJsonRows(table, report.zone, budget, out));
  for (const auto& [key, extra] : report.extras) {
    out += fmt::format(",\n  {}: ", JsonString(key));
    if (!extra->is_form) {
      RETURN_IF_ERROR(AppendJsonRows(extra->table, report.zone, budget, out));
    } else if (extra->empty()) {
      out += "null";
    } else {
      AppendJsonRow(extra->table, JsonKeys(extra->table), 0, report.zone, out);
    }
  }
  Notes notes = report.notes;
  notes.insert(notes.end(), sheet.notes.begin(), sheet.notes.end());
  const auto add_note = [](std::string* text, const Note& note) {
    *text += fmt::format("\n    {{\"code\": {}, \"message\": {}}}", JsonString(note.code),
                         JsonString(note.message));
  };
  out += fmt::format(",\n  \"partial\": {},\n  \"notes\": [{}{}]\n}}",
                     std::any_of(notes.begin(), notes.end(), MeansPartial),
                     absl::StrJoin(notes, ",", add_note), notes.empty() ? "" : "\n  ");
  return OkStatus();
}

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
void AppendLine(size_t cells, std::string_view open, std::string_view between,
                std::string_view close, const CellAt& cell_at, std::string& out) {
  out += open;
  for (size_t i = 0; i < cells; ++i) out.append(i == 0 ? "" : between).append(cell_at(i));
  out += close;
}

Status RenderMarkdownSheet(const Sheet& sheet, const Report& report, const Budget& budget,
                           std::string& out) {
  const Table& table = sheet.table;
  const auto line = [&](size_t cells, const auto& cell_at) {
    AppendLine(cells, "| ", " | ", " |\n", cell_at, out);
  };
  const auto cell = [&](size_t row, size_t i) {
    return MarkdownText(sheet.CellText(i, table.rows[row][i], report.zone));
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

std::string JsonString(std::string_view text) {
  // Printable's escapes for the remaining control characters are JSON's too.
  const std::string escaped = absl::StrReplaceAll(
      text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}});
  return "\"" + Printable(escaped) + "\"";
}

std::string MarkdownText(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (std::string_view("\\`*_[]<>|&~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

Status RenderJson(const Report& report, const Budget& budget, std::string& out) {
  if (report.is_collection) out += "{\"views\": [";
  for (const Sheet& sheet : report.sheets) {
    if (&sheet != report.sheets.data()) out += ", ";
    RETURN_IF_ERROR(RenderJsonSheet(sheet, report, budget, out));
  }
  out += report.is_collection ? "]}\n" : "\n";
  return OkStatus();
}

Status RenderCsv(const Report& report, const Budget& budget, std::string& out) {
  // Every line of a CSV file has the same fields, so several tables become one with a line a cell.
  if (report.is_collection) out += "view,row,column,value\r\n";
  for (const Sheet& sheet : report.sheets) {
    const Table& table = sheet.table;
    const size_t columns = table.columns.size();
    const auto name = [&](size_t i) { return CsvText(table.columns[i].name); };
    if (!report.is_collection) AppendLine(columns, "", ",", "\r\n", name, out);
    for (size_t row = 0; row < table.shown; ++row) {
      RETURN_IF_ERROR(budget.CheckGrowing(row, out));
      const auto cell = [&](size_t i) {
        return CsvValue(table.rows[row][i], table.columns[i].type, report.zone);
      };
      if (!report.is_collection) AppendLine(columns, "", ",", "\r\n", cell, out);
      for (size_t i = 0; report.is_collection && i < columns; ++i) {
        out += fmt::format("{},{},{},{}\r\n", CsvText(sheet.name), row + 1, name(i), cell(i));
      }
    }
  }
  return OkStatus();
}

Status RenderMarkdown(const Report& report, const Budget& budget, std::string& out) {
  for (const Sheet& sheet : report.sheets)
    RETURN_IF_ERROR(RenderMarkdownSheet(sheet, report, budget, out));
  return OkStatus();
}

}  // namespace jfrview
