#include "views/render/text_table.h"

#include <algorithm>
#include <array>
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
  TableRenderer(const Sheet& sheet, const Lines& below, const TextStyle& style,
                const Budget& budget, std::string& out)
      : sheet_(sheet),
        below_(below),
        table_(sheet.table),
        style_(style),
        budget_(budget),
        out_(out),
        cells_(table_.columns.size()) {}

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
    for (size_t row = 0; row < table_.shown; ++row) {
      RETURN_IF_ERROR(budget_.CheckGrowing(row, out_));
      for (size_t i = 0; i < cells_.size(); ++i) FillCell(i, table_.rows[row][i]);
      RenderCells();
      if (row < below_.size() && !below_[row].empty())
        out_ += IndentedEnd(below_[row], 4, style_.uncut ? SIZE_MAX : total - 1);
    }
    return OkStatus();
  }

 private:
  size_t Area(size_t column) const { return widths_[column] - 1; }
  size_t Height(size_t column) const {
    return style_.cell_height != 0 ? style_.cell_height : sheet_.styles[column].height;
  }
  ValueType TypeOf(size_t column) const { return table_.columns[column].type; }
  std::string Heading(size_t column) const { return Printable(table_.columns[column].label); }
  std::string VerboseHeading(size_t column) const {
    return "(" + Printable(table_.columns[column].name) + ")";
  }

  StatusOr<std::vector<ColumnDemand>> Demands() const {
    std::vector<ColumnDemand> demands;
    for (size_t i = 0; i < table_.columns.size(); ++i) {
      size_t longest =
          std::max(TextWidth(Heading(i)), style_.verbose ? TextWidth(VerboseHeading(i)) : 0);
      // Of thousands of rows, most have one of a few small counts.
      std::array<Value, 256> measured;
      for (size_t row = 0; row < table_.rows.size(); ++row) {
        RETURN_IF_ERROR(budget_.CheckSometimes(row));
        // More than any table can give it.
        if (!style_.uncut && longest > std::max<size_t>(style_.width, kWideTable)) break;
        const Value& value = table_.rows[row][i];
        if (!value.is_null() && !value.is_object() &&
            std::exchange(measured[value.Hash() % measured.size()], value) == value)
          continue;
        longest = std::max(longest, TextWidth(sheet_.CellText(i, value, style_.zone)));
      }
      demands.push_back(
          {longest + 1,
           sheet_.styles[i].flexible || (TypeOf(i).is_textual() && TypeOf(i).kind != Kind::kChar)});
    }
    return demands;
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
    if (AlignsRight(TypeOf(column)) && !sheet_.styles[column].left_aligned)
      text.insert(0, Area(column) - TextWidth(text), ' ');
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
  const Budget& budget_;
  std::string& out_;
  std::vector<size_t> widths_;
  // The row being rendered.
  std::vector<Lines> cells_;
};

}  // namespace

Status RenderTextTable(const Sheet& sheet, const TextStyle& style, const Budget& budget,
                       std::string& out) {
  Lines below;
  const auto count =
      static_cast<size_t>(std::ranges::count_if(sheet.styles, &ColumnStyle::is_below));
  if (count == 0 || count == sheet.styles.size())
    return TableRenderer(sheet, below, style, budget, out).Render();
  const Sheet rest = SplitBelow(sheet, style.zone, below);
  return TableRenderer(rest, below, style, budget, out).Render();
}

std::string IndentedEnd(std::string_view text, size_t indent, size_t width) {
  const size_t room = std::max(width, indent + kEllipsis.size()) - indent;
  const bool fits = TextWidth(text) <= room;
  return fmt::format("{:{}}{}{}\n", "", indent, fits ? "" : kEllipsis,
                     fits ? text : Tail(text, room - kEllipsis.size()));
}

}  // namespace jfrview
