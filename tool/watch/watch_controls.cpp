#include "tool/watch/watch_controls.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"

namespace jfrview {
namespace {

constexpr std::string_view kUsualViews[] = {
    kOverview,           "blockers",           "time-by-site",
    "hot-methods",       "allocation-by-site", "contention-by-site",
    "gc-pauses",         "thread-cpu-load",    "exception-by-site",
    "latencies-by-type", "timeline",           "triage"};
constexpr int kWindowSeconds[] = {10, 30, 60, 300, 900, 3600};
// Past the end of any page, with room to add to it.
constexpr int kBottom = INT32_MAX / 2;

int PlaceOfView(std::string_view name, const std::vector<WatchControls::ListedView>& views) {
  return static_cast<int>(std::ranges::find(views, name, &WatchControls::ListedView::name) -
                          views.begin());
}

bool HasAllWords(std::string_view text, std::string_view words) {
  const std::vector<std::string_view> all = absl::StrSplit(words, ' ', absl::SkipEmpty());
  return std::ranges::all_of(
      all, [&](std::string_view word) { return absl::StrContainsIgnoreCase(text, word); });
}

}  // namespace

int LinesMovedBy(const KeyName& key, int page) {
  const std::pair<std::string_view, int> moves[] = {
      {"ArrowUp", -1},    {"k", -1},       {"ArrowDown", 1},   {"j", 1},        {"PageUp", -page},
      {"PageDown", page}, {"Space", page}, {"Home", -kBottom}, {"End", kBottom}};
  const auto* move = std::ranges::find(moves, key, &std::pair<std::string_view, int>::first);
  return move != std::end(moves) ? move->second : 0;
}

WatchControls::WatchControls(const Catalog& catalog, const std::string& view, absl::Duration window)
    : places_{{{view}}} {
  const auto add = [&](std::string_view name) {
    if (PlaceOfView(name, all_views_) < std::ssize(all_views_)) return;
    const View* known = catalog.Find(name);
    std::string description = known != nullptr ? known->description : "";
    if (known == nullptr && name == kOverview)
      description = "The findings, and what the threads do";
    if (known == nullptr && name == kTriageView) description = "The findings in full";
    all_views_.push_back({std::string(name), std::move(description)});
  };
  for (const std::string_view name : kUsualViews) add(name);
  add(view);
  usual_views_ = static_cast<int>(all_views_.size());
  for (const View* other : catalog.Views()) {
    if (other->group != kFlameGroup) add(other->name);
  }

  for (const int seconds : kWindowSeconds) windows_.push_back(absl::Seconds(seconds));
  if (window != absl::ZeroDuration() && !IsIn(windows_, window))
    windows_.insert(std::ranges::upper_bound(windows_, window), window);
  windows_.push_back(absl::ZeroDuration());
  window_ = std::ranges::find(windows_, window) - windows_.begin();
}

WatchControls::Wish WatchControls::Press(const KeyName& key) {
  if (Type(key)) return Wish::kStay;
  if (key == "q" || key == "Q") return Wish::kQuit;
  if (key == "l") return Wish::kOtherJvm;
  if (key == "Tab" || key == "ArrowRight") {
    StepView(1);
  } else if (key == "Shift+Tab" || key == "ArrowLeft") {
    StepView(-1);
  } else if (key == "+" || key == "=" || key == "NumpadAdd") {
    places_.back().topic.span.clear();
    if (window_ + 1 < windows_.size()) ++window_;
  } else if (key == "-" || key == "NumpadSubtract") {
    places_.back().topic.span.clear();
    if (window_ > 0) --window_;
  } else if (key == "v" || key == "n") {
    const Page page = key == "v" ? Page::kList : Page::kNotes;
    Turn(page_ == page ? Page::kView : page);
  } else if (key == "/") {
    Turn(Page::kList);
    search_ = "";
    position_ = 0;
  } else if (key.ends_with("Enter")) {
    Enter();
  } else if (key == "Escape" || key == "Backspace") {
    if (page_ == Page::kView && can_go_back()) {
      places_.pop_back();
      Wait();
    }
    Turn(Page::kView);
  } else if (const int lines = LinesMovedBy(key, room_); lines != 0) {
    Move(lines);
  }
  return Wish::kStay;
}

// False unless it belongs to the search.
bool WatchControls::Type(const KeyName& key) {
  if (!search_ || (key.size() != 1 && key != "Space" && key != "Backspace")) return false;
  if (key != "Backspace") {
    *search_ += key == "Space" ? " " : key;
  } else if (!search_->empty()) {
    search_->pop_back();
  }
  position_ = 0;
  return true;
}

void WatchControls::Turn(Page page) {
  page_ = page;
  search_.reset();
  last_start_ = kBottom;
  position_ = page == Page::kList ? PlaceOfView(places_.front().topic.view, all_views_) : 0;
}

void WatchControls::Show(const std::string& view) {
  places_ = {{{view}}};
  Wait();
  Turn(Page::kView);
}

void WatchControls::StepView(int step) {
  const int place = PlaceOfView(places_.front().topic.view, all_views_);
  Show(all_views_[place < usual_views_ ? (place + step + usual_views_) % usual_views_ : 0].name);
}

void WatchControls::Enter() {
  if (page_ == Page::kList) {
    if (const std::vector<ListedView> views = ListedViews(); !views.empty())
      Show(views[position_].name);
    return;
  }
  if (page_ == Page::kView && !rows_.empty()) {
    Topic topic = rows_[places_.back().row].leads_to;
    places_.back().marked = topic;
    // The callers of one thread's method are that thread's.
    const auto& before = places_.back().topic.options;
    const auto thread =
        std::ranges::find(before, "thread", [](const auto& one) { return one.first; });
    if (thread != before.end() &&
        std::ranges::count(topic.options, "thread", [](const auto& one) { return one.first; }) == 0)
      topic.options.push_back(*thread);
    if (topic.span.empty()) topic.span = places_.back().topic.span;
    places_.push_back({std::move(topic)});
    Wait();
  }
  Turn(Page::kView);
}

void WatchControls::Move(int lines) {
  if (page_ != Page::kView) {
    const int last =
        page_ == Page::kList ? static_cast<int>(ListedViews().size()) - 1 : last_start_;
    position_ = std::clamp(position_ + lines, 0, std::max(last, 0));
    return;
  }
  Place& place = places_.back();
  const int last_row = std::max(static_cast<int>(rows_.size()) - 1, 0);
  const int wanted = place.row + lines;
  place.row = std::clamp(wanted, 0, last_row);
  // Past the first or last row, the page itself moves.
  if (place.row != wanted) place.top = std::clamp(place.top + lines, 0, last_start_);
  if (rows_.empty()) return;
  place.marked = rows_[place.row].leads_to;
  const int line = rows_[place.row].line;
  if (place.row == wanted)
    place.top = std::clamp(place.top, line - room_ + std::min(room_, 2), line);
}

int WatchControls::Fit(int lines, int room, std::span<const PageRow> rows) {
  room_ = std::max(room, 1);
  last_start_ = std::max(lines - room_, 0);
  if (page_ == Page::kList) return std::clamp(position_ - room_ / 2, 0, last_start_);
  if (page_ == Page::kNotes) return position_ = std::min(position_, last_start_);
  Place& place = places_.back();
  rows_.assign(rows.begin(), rows.end());
  place.row = std::clamp(place.row, 0, std::max(static_cast<int>(rows.size()) - 1, 0));
  if (place.marked && !rows.empty() && !rows[place.row].leads_to.IsOfSameRow(*place.marked)) {
    const auto moved = std::ranges::find_if(
        rows, [&](const PageRow& row) { return row.leads_to.IsOfSameRow(*place.marked); });
    if (moved != rows.end()) place.row = static_cast<int>(moved - rows.begin());
  }
  return place.top = std::clamp(place.top, 0, last_start_);
}

int WatchControls::marked_line() const {
  if (page_ == Page::kList) return position_;
  return page_ == Page::kView && !rows_.empty() ? rows_[places_.back().row].line : -1;
}

std::string WatchControls::Trail() const {
  constexpr size_t kLongestTrail = 3;
  const size_t skipped = places_.size() - std::min(places_.size(), kLongestTrail);
  return (skipped != 0 ? "... > " : "") +
         absl::StrJoin(std::span(places_).subspan(skipped), " > ",
                       [](std::string* out, const Place& place) { *out += place.topic.view; });
}

std::vector<WatchControls::ListedView> WatchControls::ListedViews() const {
  std::vector<ListedView> views = all_views_;
  if (!search_) return views;
  std::erase_if(views, [&](const ListedView& view) {
    return !HasAllWords(view.name + " " + view.description, *search_);
  });
  StableSortBy(views, [&](const ListedView& view) {
    return std::pair(view.name != *search_, !HasAllWords(view.name, *search_));
  });
  return views;
}

}  // namespace jfrview
