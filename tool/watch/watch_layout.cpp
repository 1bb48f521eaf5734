#include "tool/watch/watch_layout.h"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/text.h"
#include "protocol/agent_options.h"

namespace jfrview {
namespace {

using ScreenLines = std::vector<ScreenLine>;
using LineStyle = ScreenLine::Style;
using WatchPage = WatchControls::Page;

// A second until the JVM flushes, one until the next refresh, and one for a busy machine.
constexpr absl::Duration kOldestLiveData = absl::Seconds(3);

int CountOf(const auto& lines) { return static_cast<int>(lines.size()); }

// Puts as many pieces on each line as fit, and breaks only one that is wider than the screen.
void FlowInto(const std::vector<std::string>& pieces, std::string_view gap, LineStyle style,
              size_t columns, ScreenLines& lines) {
  const size_t first = lines.size();
  for (std::string_view piece : pieces) {
    if (lines.size() > first &&
        TextWidth(lines.back().text) + gap.size() + TextWidth(piece) <= columns) {
      lines.back().text.append(gap).append(piece);
      continue;
    }
    while (!piece.empty()) {
      // One character can count as two.
      lines.push_back({std::string(Head(piece, std::max<size_t>(columns, 2))), style});
      piece.remove_prefix(lines.back().text.size());
    }
  }
}

void WrapInto(std::string_view text, LineStyle style, int columns, ScreenLines& lines) {
  FlowInto(absl::StrSplit(Printable(text), ' '), " ", style, columns, lines);
}

std::string NameOfWindow(absl::Duration window) {
  return window == absl::ZeroDuration() ? "all data" : "last " + absl::FormatDuration(window);
}

// The state comes first, so that the narrowest screen has it.
ScreenLines StatusLines(std::string_view source_name, std::string_view trail,
                        const Snapshot& snapshot, int columns, absl::Time now) {
  using enum SourceState::Kind;
  const SourceState& state = snapshot.state;
  const absl::Duration age = std::max(now - state.end_of_data, absl::ZeroDuration());
  const bool is_stale = !state.trouble.empty() || (state.kind == kGrowing && age > kOldestLiveData);
  std::string_view label = state.kind == kGrowing ? "LIVE" : "AT REST";
  if (is_stale) label = state.kind == kEnded ? "ENDED" : "STALE";
  const bool is_only_delayed =
      state.is_held_back && age <= kShortestRotationPeriod + kOldestLiveData;
  if (is_only_delayed) label = "DELAYED";
  const bool is_alarm = is_stale && !is_only_delayed;
  const absl::TimeZone zone = absl::LocalTimeZone();
  const bool is_today = absl::ToCivilDay(state.end_of_data, zone) == absl::ToCivilDay(now, zone);
  std::string end =
      absl::FormatTime(is_today ? "%H:%M:%S" : "%Y-%m-%d %H:%M:%S", state.end_of_data, zone);
  if (is_stale && age >= absl::Seconds(1)) {
    end += fmt::format(" ({} ago)", absl::FormatDuration(absl::Trunc(age, absl::Seconds(1))));
  }
  std::string window = fmt::format("{} up to {}", NameOfWindow(snapshot.target.window), end);
  if (const auto& span = snapshot.target.topic.span; !span.empty())
    window = absl::StrJoin(span, " ", absl::PairFormatter(" "));
  ScreenLines lines = {{fmt::format("{}  {}  {}  {}", label, window, trail, source_name),
                        is_alarm ? LineStyle::kAlarmBar : LineStyle::kBar}};
  if (is_stale) {
    WrapInto(state.trouble.empty() ? "No newer data has been read." : state.trouble,
             is_alarm ? LineStyle::kAlarm : LineStyle::kNote, columns, lines);
  }
  return lines;
}

ScreenLines NoteLines(const Notes& notes, int columns) {
  ScreenLines lines;
  for (const Note& note : notes)
    WrapInto("Note: " + note.message, LineStyle::kNote, columns, lines);
  return lines;
}

// Under the view they get a third of the room.
ScreenLines SomeNoteLines(const Notes& notes, int columns, int room) {
  ScreenLines lines = NoteLines(notes, columns);
  const int most = std::min(std::max(room / 3, 1), room);
  if (CountOf(lines) <= most) return lines;
  lines.resize(most);
  if (most > 0) lines.back().text = fmt::format("... n shows all notes ({})", notes.size());
  return lines;
}

bool IsAnswered(const Snapshot& snapshot, const WatchControls& controls) {
  return snapshot.target.columns != 0 && snapshot.target.topic == controls.topic() &&
         snapshot.target.window == controls.window();
}

// What stands in the place of the view's text.
ScreenLines OtherPage(const Snapshot& snapshot, const WatchControls& controls, int columns) {
  ScreenLines lines;
  if (controls.page() == WatchPage::kList) {
    for (const auto& [name, description] : controls.ListedViews()) {
      const bool is_marked = CountOf(lines) == controls.marked_line();
      const std::string text = fmt::format("{} {:32} {}", is_marked ? ">" : " ", name, description);
      lines.push_back({std::string(Head(text, columns))});
    }
    if (lines.empty()) lines.push_back({"No view has these words."});
  } else if (controls.page() == WatchPage::kNotes) {
    lines = NoteLines(snapshot.notes, columns);
    if (lines.empty()) lines.push_back({"There are no notes."});
  } else if (!IsAnswered(snapshot, controls)) {
    lines.push_back({fmt::format("Computing {}, {} ...", controls.topic().view,
                                 NameOfWindow(controls.window()))});
  } else {
    WrapInto(fmt::format("Error: {}", snapshot.page.status().message()), LineStyle::kAlarm, columns,
             lines);
  }
  return lines;
}

std::string KeyHints(const WatchControls& controls) {
  if (controls.search())
    return fmt::format("Search: {}_   Enter choose  Esc back", *controls.search());
  switch (controls.page()) {
    case WatchPage::kList:
      return "q quit  Up/Down move  Enter choose  / search  v back";
    case WatchPage::kNotes:
      return "q quit  Up/Down scroll  n back";
    case WatchPage::kView:
      break;
  }
  return fmt::format("q quit  Tab view  / search  +/- window{}{}  n notes",
                     controls.marked_line() >= 0 ? "  Enter open" : "",
                     controls.can_go_back() ? "  Esc back" : "  l JVMs");
}

}  // namespace

std::vector<ScreenLine> LayOutWatch(std::string_view source_name, const Snapshot& snapshot,
                                    WatchControls& controls, ScreenSize size, absl::Time now) {
  ScreenLines lines = StatusLines(source_name, controls.Trail(), snapshot, size.columns, now);
  std::vector<std::string> signs;
  signs.reserve(snapshot.vital_signs.size());
  for (const VitalSign& sign : snapshot.vital_signs) signs.push_back(sign.label + " " + sign.text);
  // Triage starts with its own.
  if (snapshot.target.topic.view != kTriageView || !snapshot.page.ok())
    FlowInto(signs, "   ", LineStyle::kBold, size.columns, lines);
  lines.emplace_back();
  if (const std::vector<std::string>& heading = controls.topic().heading;
      controls.page() == WatchPage::kView && !heading.empty()) {
    for (const std::string& text : heading) WrapInto(text, LineStyle::kPlain, size.columns, lines);
    lines.emplace_back();
  }
  lines.resize(std::min(CountOf(lines), (size.rows + 1) / 2));
  if (size.rows == 1) return lines;

  int room = size.rows - CountOf(lines) - 1;
  const bool is_answered = controls.page() == WatchPage::kView && IsAnswered(snapshot, controls);
  const ScreenLines notes =
      is_answered ? SomeNoteLines(snapshot.notes, size.columns, room) : ScreenLines();
  room -= CountOf(notes);

  // A view can have millions of lines, of which only those that show are copied.
  const PageText* page = is_answered && snapshot.page.ok() ? &*snapshot.page : nullptr;
  const ScreenLines other =
      page != nullptr ? ScreenLines() : OtherPage(snapshot, controls, size.columns);
  const int total = page != nullptr ? CountOf(page->lines) : CountOf(other);
  int first = 0;
  if (controls.page() == WatchPage::kView && !is_answered) {
    controls.Wait();
  } else {
    first = controls.Fit(total, room, page != nullptr ? page->rows : std::span<const PageRow>());
  }
  for (int i = first; i < first + room; ++i) {
    ScreenLine& line = lines.emplace_back();
    if (i >= total) continue;
    line = page != nullptr ? ScreenLine{page->lines[i]} : other[i];
    if (i == controls.marked_line()) line.style = LineStyle::kBar;
  }
  AddAll(lines, notes);
  lines.push_back({KeyHints(controls), LineStyle::kBar});
  if (total > room && room > 0)
    lines.back().text += fmt::format("  {}-{} of {}", first + 1, first + room, total);
  return lines;
}

}  // namespace jfrview
