#include "views/result/row_text.h"

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "query/values/value_format.h"

namespace jfrview {
namespace {

constexpr size_t kLongestValue = 700;

size_t PlaceOfColumn(const Table& table, std::string_view name) {
  return std::ranges::find(table.columns, name, &Column::name) - table.columns.begin();
}

}  // namespace

std::string Substitute(std::string_view text,
                       absl::FunctionRef<std::string(std::string_view)> format) {
  std::string out;
  for (;;) {
    const size_t open = text.find('{');
    const size_t close = text.find('}', open);
    if (close == std::string_view::npos) return out.append(text);
    out.append(text.substr(0, open)).append(format(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
}

std::vector<std::string_view> NamesInText(std::string_view text) {
  std::vector<std::string_view> names = absl::StrSplit(text, '{');
  names.erase(names.begin());
  for (std::string_view& name : names)
    name = absl::StripSuffix(name.substr(0, name.find('}')), "%");
  return names;
}

std::pair<Value, ValueType> RowText::Get(std::string_view name) const {
  if (next != nullptr && absl::ConsumePrefix(&name, kNextPrefix))
    return RowText{*next, 0, zone}.Get(name);
  const Table& table = sheet.table;
  const size_t column = PlaceOfColumn(table, name);
  if (column == table.columns.size()) return {};
  return {table.rows[row][column], table.columns[column].type};
}

std::string RowText::Fill(std::string_view text) const {
  std::string out;
  while (!text.empty()) {
    const size_t close = text.starts_with('[') ? text.find(']') : 0;
    const bool is_optional = close != std::string_view::npos && text.find('{') < close;
    const size_t end = is_optional ? close + 1 : std::min(text.find('[', 1), text.size());
    bool has_null = false;
    const std::string part =
        Substitute(is_optional ? text.substr(1, close - 1) : text.substr(0, end),
                   [&](std::string_view name) { return FormatColumn(name, has_null); });
    if (!is_optional || !has_null) out += part;
    text.remove_prefix(end);
  }
  return Printable(out);
}

std::string RowText::FormatColumn(std::string_view name, bool& has_null) const {
  if (next != nullptr && absl::ConsumePrefix(&name, kNextPrefix))
    return RowText{*next, 0, zone}.FormatColumn(name, has_null);
  const bool as_share = absl::ConsumeSuffix(&name, "%");
  const auto [value, type] = Get(name);
  has_null |= value.is_null();
  if (value.is_null()) return "N/A";
  if (as_share) return fmt::format("{:.0f}%", value.real() * 100);
  if (!value.is_integer() && type == ValueType{Kind::kNumber}) return FormatRoughly(value.real());
  std::string text = sheet.CellText(PlaceOfColumn(sheet.table, name), value, zone);
  if (type.kind == Kind::kDuration && text.ends_with(" m 0 s"))
    return text.substr(0, text.size() - 6) + " min";
  return TextWidth(text) <= kLongestValue ? text : std::string(Head(text, kLongestValue)) + "...";
}

}  // namespace jfrview
