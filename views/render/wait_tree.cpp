#include "views/render/wait_tree.h"

#include "base/text.h"
#include "base/units.h"
#include "query/values/call_path.h"
#include "query/values/value_format.h"
#include "views/render/column_widths.h"

namespace jfrview {
namespace {

class TreeRow {
 public:
  TreeRow(const Table& table, size_t row, size_t width) : table_(table), row_(row), width_(width) {}

  // Null if there is no such column.
  Value operator[](std::string_view name) const {
    const auto column = std::ranges::find(table_.columns, name, &Column::name);
    return column != table_.columns.end() ? table_.rows[row_][column - table_.columns.begin()]
                                          : Value();
  }
  size_t indent() const { return 3 * std::clamp<int64_t>((*this)["depth"].integer(), 0, 20); }

  std::string Holder(std::string_view lead) const {
    const TreeRow& row = *this;
    const std::string_view state = row["holderState"].text();
    if (state.empty()) {
      if (!row["holder"].is_null())
        return fmt::format("{}{}\n", lead, Printable(row["holder"].text()));
      return fmt::format(
          "{}unknown. {}\n", lead,
          row["certain"].is_true()
              ? "The data does not say who is at the other end, or the holder has ended."
          : row["waiterState"].text() == "pool"
              ? "No thread is seen to use the pool, so its items may have leaked."
              : "No thread is seen to hold it or to work on it.");
    }
    const Value stayed = row["holderStayed"];
    return fmt::format("{:{}}{}{}, {}{}\n", "", indent(), lead, Threads("holder", "holders"),
                       state == "running" || state == "idle"
                           ? state
                           : (state == "sleep" ? "sleeping" : "waiting"),
                       stayed.integer() > 0 ? " for " + FormatDuration(stayed.integer()) : "") +
           Path("holderPath", "holderCall", indent() + 6);
  }

  std::string Waiters() const {
    const TreeRow& row = *this;
    const Value longest = row["longest"];
    const bool is_one = row["waiters"].integer() == 1;
    return fmt::format(
               "{:{}}+- {} {} for: {}{}{}\n", "", indent(), Threads("waiter", "waiters"),
               is_one ? "waits" : "wait", Printable(row["resource"].text()),
               longest.integer() > 0 ? fmt::format(" ({}{})", is_one ? "" : "up to ",
                                                   FormatDuration(longest.integer()))
                                     : "",
               !row["certain"].is_true() && indent() > 0 ? ", probably held by those above" : "") +
           Path("waiterPath", "waiterCall", indent() + 6);
  }

 private:
  std::string Threads(std::string_view name, std::string_view count) const {
    const std::string text = Printable((*this)[name].text());
    const Value number = (*this)[count];
    return number.integer() == 1
               ? text
               : fmt::format("{} threads of {}", FormatRoughly(number.real()), text);
  }

  std::string Path(std::string_view path, std::string_view call, size_t margin) const {
    const std::string text = FormatPath((*this)[path], (*this)[call]);
    return text.empty() ? "" : IndentedEnd(text, margin, width_);
  }

  const Table& table_;
  size_t row_;
  size_t width_;
};

}  // namespace

Status RenderWaitTree(const Sheet& sheet, const TextStyle& style, Output& output) {
  std::string& out = output.text;
  const size_t width = style.width != 0 ? style.width : kWideTable;
  const std::string title = sheet.FullTitle();
  out += fmt::format("\n{}\n{}\n", title, std::string(TextWidth(title), '-'));
  std::string last_root;
  for (size_t i = 0; i < sheet.table.shown; ++i) {
    const TreeRow row(sheet.table, i, width);
    const bool is_certain = row["certain"].is_true();
    if (row["waiters"].integer() == 0) {
      output.MarkRow(i, true);
      out += row.Holder(is_certain ? "   Also held by: " : "   Also a suspect: ");
      continue;
    }
    if (row.indent() == 0) {
      const bool is_suspect = !is_certain && !row["holder"].is_null();
      const std::string root =
          row.Holder(row["cycle"].is_true() ? (is_certain ? "Cycle of waits, through: "
                                                          : "Probable cycle of waits, through: ")
                     : is_suspect           ? "Probable root: "
                                            : "Root: ");
      const std::string key = root + std::string(row["resource"].text());
      if (std::exchange(last_root, key) != key) {
        out += '\n';
        output.MarkRow(i, true);
        out += root;
      }
    }
    output.MarkRow(i);
    out += row.Waiters();
  }
  return OkStatus();
}

}  // namespace jfrview
