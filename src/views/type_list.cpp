#include "views/type_list.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace jfrview {

std::string RenderTypeList(const Schema& schema, const EventCounts& counts) {
  std::vector<std::string> entries;
  for (const Type* event : schema.events()) {
    if (event->experimental) continue;
    entries.push_back(Printable(ShortName(*event)));
    if (const auto count = counts.find(event->name); count != counts.end()) {
      entries.back() += fmt::format(" ({})", count->second);
    }
  }
  std::sort(entries.begin(), entries.end());

  const size_t lines = (entries.size() + 1) / 2;
  size_t widths[2] = {};
  for (size_t i = 0; i < entries.size(); ++i) {
    widths[i / lines] = std::max(widths[i / lines], TextWidth(entries[i]));
  }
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
