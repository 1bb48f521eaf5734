#include "views/render/text_form.h"

#include "base/text.h"

namespace jfrview {

Status RenderTextForm(const Sheet& sheet, const TextStyle& style, std::string& out) {
  constexpr size_t kDefaultWidth = 80;
  const size_t width = style.width != 0 ? style.width : kDefaultWidth;
  const std::string title = sheet.FullTitle();
  out += fmt::format("\n{}\n{}\n", title, std::string(TextWidth(title), '-'));
  for (size_t i = 0; i < sheet.table.columns.size(); ++i) {
    const std::string label = Printable(sheet.table.columns[i].label) + ": ";
    const size_t indent = TextWidth(label);
    if (indent + 3 > width) {
      return UsageError("'{}' needs a width of at least {}. Ask for one with the option width",
                        title, indent + 3);
    }
    const size_t room = width - indent - 1;
    const std::string text = sheet.CellText(i, sheet.table.rows.front()[i], style.zone);
    out += "\n" + label;
    std::string_view rest = text;
    // A value that exactly fills its last line is followed by an empty one, as in the JDK.
    while (TextWidth(rest) >= room) {
      const std::string_view line = Head(rest, room);
      rest.remove_prefix(line.size());
      out.append(line).append("\n").append(rest.empty() ? 0 : indent, ' ');
    }
    out.append(rest).append("\n");
  }
  return OkStatus();
}

}  // namespace jfrview
