#include "views/render/text_table.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/text.h"
#include "query/values/call_path.h"
#include "query/values/value_format.h"
#include "views/render/column_widths.h"

namespace jfrview {
namespace {

using Lines = std::vector<std::string>;

constexpr std::string_view kEllipsis = "...";

bool AlignsRight(ValueType type) {
  return type.kind == Kind::kBoolean || type.kind == Kind::kDuration ||
         (type.kind == Kind::kNumber && type.unit != Unit::kAddress);
}

// The sheet less the columns that stand below their rows, which give a line for each row that is
// shown. A path that only repeats a cell of its row gives an empty one.
Sheet SplitBelow(const Sheet& sheet, const absl::TimeZone& zone, Lines& below) {
  Sheet rest = sheet;
  below.resize(sheet.table.shown);
  for (size_t i = sheet.styles.size(); i-- > 0;) {
    if (!sheet.styles[i].is_below) continue;
    const ValueType type = sheet.table.columns[i].type;
    for (size_t row = 0; row < below.size(); ++row) {
      const Value& value = sheet.table.rows[row][i];
      if (value.is_null() || (type == kCallPath && value.items().size() == 1 && below[row].empty()))
        continue;
      const std::string text =
          type.kind == Kind::kMethod ? FormatPath(Value(), value) : sheet.CellText(i, value, zone);
      below[row] = below[row].empty() ? text : fmt::format("{} > {}", text, below[row]);
    }
    const auto place = static_cast<std::ptrdiff_t>(i);
    rest.styles.erase(rest.styles.begin() + place);
    rest.table.columns.erase(rest.table.columns.begin() + place);
    for (std::vector<Value>& row : rest.table.rows) row.erase(row.begin() + place);
  }
  return rest;
}

class TableRenderer {
 public:
  TableRenderer(const Sheet& sheet, const Lines& below, const TextStyle& style, Output& output)
      : sheet_(sheet),
        below_(below),
        table_(sheet.table),
        style_(style),
        output_(output),
        out_(output.text),
        cells_(table_.columns.size()),
        recent_(table_.columns.size() * kRemembered) {}

  Status Render() {
    ASSIGN_OR_RETURN(const std::vector<ColumnDemand> demands, Demands());
    size_t wanted = 0;
    for (const ColumnDemand& demand : demands) wanted += demand.wanted;
    widths_ = ColumnWidths(demands, style_.uncut ? wanted : style_.width);
    if (widths_.empty()) {
      return UsageError("{} columns need a width of at least {}. Ask for one with the option width",
                        demands.size(), 2 * demands.size());
    }
    const size_t total = std::accumulate(widths_.begin(), widths_.end(), size_t{0});
    if (!sheet_.title.empty()) {
      const std::string text = sheet_.FullTitle();
      out_ += '\n';
      out_.append((total - std::min(total, TextWidth(text))) / 2, ' ');
      out_ += text + "\n\n";
    }
    RenderHeader([&](size_t i) { return Heading(i); });
    if (style_.verbose) RenderHeader([&](size_t i) { return VerboseHeading(i); });
    RenderHeader([&](size_t i) { return std::string(Area(i), '-'); });
    size_t number = 0;
    return table_.ForEachShown([&](std::span<const Value> row) {
      output_.MarkRow(number);
      if (!RenderPlainly(row)) {
        for (size_t i = 0; i < cells_.size(); ++i) FillCell(i, row[i]);
        RenderCells();
      }
      if (number < below_.size() && !below_[number].empty())
        out_ += IndentedEnd(below_[number], 4, style_.uncut ? SIZE_MAX : total - 1);
      ++number;
      return output_.NextRow();
    });
  }

 private:
  static constexpr size_t kRemembered = 32;

  size_t Area(size_t column) const { return widths_[column] - 1; }
  size_t Height(size_t column) const {
    return style_.cell_height != 0 ? style_.cell_height : sheet_.styles[column].height;
  }
  ValueType TypeOf(size_t column) const { return table_.columns[column].type; }
  std::string Heading(size_t column) const { return Printable(table_.columns[column].label); }
  std::string VerboseHeading(size_t column) const {
    return "(" + Printable(table_.columns[column].name) + ")";
  }

  // Of thousands of rows, most have one of a few small counts, or of a few names. Valid until the
  // next call.
  std::string_view TextOf(size_t column, const Value& value) {
    const Kind kind = TypeOf(column).kind;
    if (kind >= Kind::kText && kind <= Kind::kMethod && IsPlainText(value.text()) &&
        !value.text().empty())
      return value.text();
    auto& [known, text] = recent_[column * kRemembered + value.Hash() % kRemembered];
    if (text.empty() || !known.Is(value)) {
      known = value;
      text = sheet_.CellText(column, value, style_.zone);
    }
    return text;
  }

  StatusOr<std::vector<ColumnDemand>> Demands() {
    std::vector<ColumnDemand> demands;
    demands.reserve(table_.columns.size());
    for (size_t i = 0; i < table_.columns.size(); ++i) {
      demands.push_back(
          {1 + std::max(TextWidth(Heading(i)), style_.verbose ? TextWidth(VerboseHeading(i)) : 0),
           sheet_.styles[i].flexible || (TypeOf(i).is_textual() && TypeOf(i).kind != Kind::kChar)});
    }
    // More than any table can give a column.
    const size_t enough = style_.uncut ? SIZE_MAX : std::max<size_t>(style_.width, kWideTable) + 1;
    size_t rows = 0;
    const auto measure = [&](std::span<const Value> row) {
      for (size_t i = 0; i < demands.size(); ++i) {
        size_t& wanted = demands[i].wanted;
        if (wanted <= enough) wanted = std::max(wanted, TextWidth(TextOf(i, row[i])) + 1);
      }
      return output_.budget.CheckSometimes(rows++);
    };
    RETURN_IF_ERROR(table_.ForEachShown(measure));
    for (size_t row = table_.shown; row < table_.rows.size(); ++row)
      RETURN_IF_ERROR(measure(table_.rows[row]));
    return demands;
  }

  // False, with nothing done, unless each cell fits one line.
  bool RenderPlainly(std::span<const Value> row) {
    const size_t start = out_.size();
    for (size_t i = 0; i < cells_.size(); ++i) {
      const std::string_view text = TextOf(i, row[i]);
      const size_t width = TextWidth(text);
      if (width > Area(i) || (Height(i) > 1 && row[i].is_list())) {
        out_.resize(start);
        return false;
      }
      const size_t before = IsRightAligned(i) ? Area(i) - width : 0;
      out_.append(before, ' ').append(text).append(Area(i) - width - before + 1, ' ');
    }
    out_.back() = '\n';
    return true;
  }

  bool IsRightAligned(size_t column) const {
    return AlignsRight(TypeOf(column)) && !sheet_.styles[column].left_aligned;
  }

  std::string Cut(size_t column, std::string text, size_t room) const {
    if (TextWidth(text) <= room) return text;
    if (room < kEllipsis.size()) return ".";
    room -= kEllipsis.size();
    return style_.truncate_beginning.value_or(sheet_.styles[column].truncate_beginning)
               ? fmt::format("{}{}", kEllipsis, Tail(text, room))
               : fmt::format("{}{}", Head(text, room), kEllipsis);
  }

  // A class loses its package, and a method its parameters, before anything is cut.
  std::string Fit(size_t column, std::string text, const Value& value, size_t room) const {
    const bool is_whole_list = TypeOf(column).kind == Kind::kList && !value.items().empty();
    if (TextWidth(text) > room && !is_whole_list && !value.brief().empty())
      text = Printable(value.brief());
    return Cut(column, std::move(text), room);
  }

  std::string Aligned(size_t column, std::string text) const {
    if (IsRightAligned(column)) text.insert(0, Area(column) - TextWidth(text), ' ');
    return text;
  }

  void FillCell(size_t column, const Value& value) {
    Lines& lines = cells_[column];
    lines.clear();
    const ValueType type = TypeOf(column);
    const size_t area = Area(column);
    const auto height = Height(column);
    if (height > 1 && !value.items().empty()) {
      for (const Value& item : value.items().first(std::min(height, value.items().size()))) {
        lines.push_back(Fit(column, FormatValue(item, type.item_type(), style_.zone), item, area));
      }
      return;
    }
    Wrap(column, Fit(column, sheet_.CellText(column, value, style_.zone), value, area * height));
  }

  void Wrap(size_t column, std::string text) {
    Lines& lines = cells_[column];
    lines.clear();
    const size_t area = Area(column);
    if (TextWidth(text) <= area) {
      lines.push_back(Aligned(column, std::move(text)));
      return;
    }
    for (std::string_view rest = text; !rest.empty();) {
      // A character of two units goes whole into a column of one.
      const std::string_view line = Head(rest, Head(rest, area).empty() ? 2 : area);
      lines.emplace_back(line);
      rest.remove_prefix(line.size());
    }
  }

  template <typename TextOfColumn>
  void RenderHeader(const TextOfColumn& text_of) {
    for (size_t i = 0; i < cells_.size(); ++i) Wrap(i, Cut(i, text_of(i), Area(i) * Height(i)));
    RenderCells();
  }

  void RenderCells() {
    size_t height = 0;
    for (const Lines& lines : cells_) height = std::max(height, lines.size());
    for (size_t line = 0; line < height; ++line) {
      for (size_t i = 0; i < cells_.size(); ++i) {
        const std::string_view text =
            line < cells_[i].size() ? cells_[i][line] : std::string_view();
        out_ += text;
        out_.append(Area(i) - std::min(Area(i), TextWidth(text)), ' ');
        out_ += i + 1 < cells_.size() ? ' ' : '\n';
      }
    }
  }

  const Sheet& sheet_;
  const Lines& below_;
  const Table& table_;
  const TextStyle& style_;
  Output& output_;
  std::string& out_;
  std::vector<size_t> widths_;
  // The row being rendered.
  std::vector<Lines> cells_;
  // By column, and then by hash.
  std::vector<std::pair<Value, std::string>> recent_;
};

}  // namespace

Status RenderTextTable(const Sheet& sheet, const TextStyle& style, Output& output) {
  Lines below;
  const auto count =
      static_cast<size_t>(std::ranges::count_if(sheet.styles, &ColumnStyle::is_below));
  if (count == 0 || count == sheet.styles.size())
    return TableRenderer(sheet, below, style, output).Render();
  const Sheet rest = SplitBelow(sheet, style.zone, below);
  return TableRenderer(rest, below, style, output).Render();
}

std::string IndentedEnd(std::string_view text, size_t indent, size_t width) {
  const size_t room = std::max(width, indent + kEllipsis.size()) - indent;
  const bool fits = TextWidth(text) <= room;
  return fmt::format("{:{}}{}{}\n", "", indent, fits ? "" : kEllipsis,
                     fits ? text : Tail(text, room - kEllipsis.size()));
}

}  // namespace jfrview
