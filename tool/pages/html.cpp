#include "tool/pages/html.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/saturating.h"
#include "base/text.h"
#include "base/units.h"
#include "tool/pages/assets.h"

namespace jfrview {

std::string HtmlText(std::string_view text) {
  constexpr size_t kLongestText = 4000;
  const std::string_view shown = Head(text, kLongestText);
  return absl::StrReplaceAll(Printable(shown),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) +
         (shown.size() < text.size() ? " [cut off]" : "");
}

std::string HtmlJson(std::string_view name, std::string_view json) {
  // Nothing in it can then end the element that holds it.
  return fmt::format(R"(<script type="application/json" class="{}">{}</script>)", name,
                     absl::StrReplaceAll(json, {{"<", "\\u003c"}}));
}

std::string HtmlCommand(std::string_view command) {
  return fmt::format(R"(<code>{}</code> <button class="copy scripted">Copy</button>)",
                     HtmlText(command));
}

std::string HtmlNotes(const Notes& notes) {
  constexpr size_t kLongestNotes = 20'000;
  std::string items;
  for (const Note& note : notes) {
    if (items.size() > kLongestNotes) {
      items +=
          fmt::format("<li>{} more notes are left out.</li>", notes.data() + notes.size() - &note);
      break;
    }
    const bool compares = note.code == NoteCode::kCompared || note.code == NoteCode::kRates;
    items += fmt::format("<li{}>{}</li>", compares ? R"( class="of-baseline")" : "",
                         HtmlText(note.message));
  }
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
