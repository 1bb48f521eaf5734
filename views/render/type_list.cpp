#include "views/render/type_list.h"

#include <algorithm>

#include "base/text.h"

namespace jfrview {

std::string RenderTypeList(const Sheet& types) {
  std::vector<std::string> entries;
  for (const std::vector<Value>& row : std::span(types.table.rows).first(types.table.shown)) {
    if (row[3].is_true()) continue;
    entries.push_back(Printable(row[0].text().substr(row[0].text().rfind('.') + 1)));
    if (row[2].integer() != 0) entries.back() += fmt::format(" ({})", row[2].integer());
  }
  std::sort(entries.begin(), entries.end());

  const size_t lines = (entries.size() + 1) / 2;
  size_t widths[2] = {};
  for (size_t i = 0; i < entries.size(); ++i)
    widths[i / lines] = std::max(widths[i / lines], TextWidth(entries[i]));
  std::string text = "Event Types (number of events):\n\n";
  for (size_t line = 0; line < lines; ++line) {
    for (size_t i = line; i < entries.size(); i += lines) {
      text += " " + entries[i];
      text.append(widths[i / lines] - TextWidth(entries[i]), ' ');
    }
    text += '\n';
  }
  return text;
}

}  // namespace jfrview
