#include "tool/pages/html.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/saturating.h"
#include "base/text.h"
#include "base/units.h"
#include "tool/pages/assets.h"

namespace jfrview {

std::string HtmlText(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string HtmlNotes(const Notes& notes) {
  std::string items;
  for (const Note& note : notes) items += fmt::format("<li>{}</li>", HtmlText(note.message));
  return items.empty() ? "" : fmt::format(R"(<ul class="notes">{}</ul>)", items);
}

std::string FormatSpan(TimeSpan span, const absl::TimeZone& zone) {
  const auto [start, end] = span;
  return fmt::format("{} · {}",
                     absl::FormatTime("%Y-%m-%d %H:%M:%S %Z", absl::FromUnixNanos(start), zone),
                     FormatDuration(SaturatingSubtract(end, start)));
}

std::string FillAsset(std::string_view name,
                      std::initializer_list<std::pair<std::string_view, std::string_view>> slots) {
  return absl::StrReplaceAll(Asset(name), slots);
}

}  // namespace jfrview
