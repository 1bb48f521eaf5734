#include "views/result/sheet.h"

#include "base/clock_time.h"
#include "base/text.h"
#include "query/values/value_format.h"

namespace jfrview {

Sheet Sheet::Of(std::string name, std::string title, std::vector<Column> columns,
                std::vector<std::vector<Value>> rows) {
  Sheet sheet{.name = std::move(name),
              .title = std::move(title),
              .table = {std::move(columns), std::move(rows)}};
  sheet.table.shown = sheet.table.rows.size();
  sheet.styles.resize(sheet.table.columns.size());
  return sheet;
}

Value Sheet::ValueOf(std::string_view column_name) const {
  const auto column = std::ranges::find(table.columns, column_name, &Column::name);
  if (empty() || column == table.columns.end()) return {};
  return table.rows.front()[column - table.columns.begin()];
}

std::string Sheet::FullTitle() const {
  return Printable(title) + (table.experimental && !is_form ? " (Experimental)" : "");
}

std::string Sheet::CellText(size_t column, const Value& value, const absl::TimeZone& zone) const {
  if (value.is_null()) return Printable(styles[column].missing);
  const ValueType type = table.columns[column].type;
  if (type.kind == Kind::kTimestamp) return FormatClockTime(value.integer(), zone, shows_dates);
  if (styles[column].is_identifier && value.is_integer()) return std::to_string(value.integer());
  std::string text = FormatValue(value, type, zone);
  if (type.kind == Kind::kNumber && !has_jdk_layout) return WithoutNegativeZero(std::move(text));
  if (styles[column].decimals == 0 || type.kind != Kind::kDuration || !text.ends_with(" ms"))
    return text;
  // The rounded value is padded, so that the points line up.
  text.resize(text.size() - 3);
  if (text.find('.') == std::string::npos) text += '.';
  text.resize(std::max(text.size(), text.find('.') + 1 + styles[column].decimals), '0');
  return text + " ms";
}

}  // namespace jfrview
