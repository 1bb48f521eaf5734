#include "views/render/json_format.h"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/lists.h"
#include "base/text.h"
#include "views/render/raw_value.h"

namespace jfrview {
namespace {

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
  if (type.unit == Unit::kNone || type.unit == Unit::kCallPath) return "null";
  return JsonString(kUnits[static_cast<size_t>(type.unit)]);
}

class JsonRows {
 public:
  JsonRows(const Table& table, const absl::TimeZone& zone) {
    for (const Column& column : table.columns) {
      keys_.push_back((keys_.empty() ? "" : ", ") + JsonString(column.name) + ": ");
      cells_.emplace_back(column.type, zone, JsonValue, "\"");
    }
  }

  void Append(std::span<const Value> row, std::string& out) {
    out += '{';
    for (size_t i = 0; i < keys_.size(); ++i) cells_[i].Append(row[i], out += keys_[i]);
    out += '}';
  }

 private:
  std::vector<std::string> keys_;
  std::vector<RawCells> cells_;
};

Status AppendJsonRows(const Table& table, const absl::TimeZone& zone, Output& output) {
  JsonRows rows(table, zone);
  output.text += '[';
  std::string_view before = "\n    ";
  RETURN_IF_ERROR(table.ForEachShown([&](std::span<const Value> row) {
    rows.Append(row, output.text += std::exchange(before, ",\n    "));
    return output.NextRow();
  }));
  output.text += "\n  ]";
  return OkStatus();
}

Status RenderJsonSheet(const Sheet& sheet, const RenderInput& input, Output& output) {
  std::string& out = output.text;
  const Table& table = sheet.table;
  const std::string window = !input.span ? "null"
                                         : fmt::format(R"({{"start": "{}", "end": "{}"}})",
                                                       IsoTime(input.span->first, input.zone),
                                                       IsoTime(input.span->second, input.zone));
  out += fmt::format("{{\n  \"view\": {},\n  \"title\": {},\n  \"window\": {},\n  \"columns\": [",
                     JsonString(sheet.name), JsonString(sheet.title), window);
  for (const Column& column : table.columns) {
    out += &column == table.columns.data() ? "\n" : ",\n";
    out += fmt::format(R"(    {{"name": {}, "label": {}, "unit": {}}})", JsonString(column.name),
                       JsonString(column.label), JsonUnit(column.type));
  }
  out += "\n  ],\n  \"rows\": ";
  RETURN_IF_ERROR(AppendJsonRows(table, input.zone, output));
  for (const auto& [key, extra] : input.extras) {
    out += fmt::format(",\n  {}: ", JsonString(key));
    if (!extra->is_form) {
      RETURN_IF_ERROR(AppendJsonRows(extra->table, input.zone, output));
    } else if (extra->empty()) {
      out += "null";
    } else {
      JsonRows(extra->table, input.zone).Append(extra->table.rows[0], out);
    }
  }
  if (sheet.samples) out += fmt::format(",\n  \"samples\": {}", *sheet.samples);
  Notes notes = input.notes;
  AddAll(notes, sheet.notes);
  const auto add_note = [](std::string* text, const Note& note) {
    *text += fmt::format("\n    {{\"code\": {}, \"message\": {}}}", JsonString(NameOf(note.code)),
                         JsonString(note.message));
  };
  out += fmt::format(",\n  \"partial\": {},\n  \"notes\": [{}{}]\n}}",
                     std::ranges::any_of(notes, MeansPartial, &Note::code),
                     absl::StrJoin(notes, ",", add_note), notes.empty() ? "" : "\n  ");
  return OkStatus();
}

}  // namespace

std::string JsonString(std::string_view text) {
  // Printable's escapes for the remaining control characters are JSON's too.
  const std::string escaped = absl::StrReplaceAll(
      text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}});
  return "\"" + Printable(escaped) + "\"";
}

Status RenderJson(const RenderInput& input, Output& output) {
  std::string& out = output.text;
  if (input.is_collection) out += "{\"views\": [";
  for (const Sheet& sheet : input.sheets) {
    if (&sheet != input.sheets.data()) out += ", ";
    RETURN_IF_ERROR(RenderJsonSheet(sheet, input, output));
  }
  out += input.is_collection ? "]}\n" : "\n";
  return OkStatus();
}

}  // namespace jfrview
