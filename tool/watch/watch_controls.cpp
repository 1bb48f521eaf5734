#include "tool/watch/watch_controls.h"

#include <algorithm>

#include "base/lists.h"

namespace jfrview {
namespace {

constexpr std::string_view kUsualViews[] = {
    "hot-methods",       "allocation-by-site", "contention-by-site", "gc-pauses", "thread-cpu-load",
    "exception-by-site", "latencies-by-type",  "timeline",           "triage"};
constexpr int kWindowSeconds[] = {10, 30, 60, 300, 900, 3600};
// Past the end of any page, with room to add to it.
constexpr int kBottom = INT32_MAX / 2;

template <typename Item>
int PlaceOf(const Item& item, const std::vector<Item>& items) {
  return static_cast<int>(std::ranges::find(items, item) - items.begin());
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
    : all_views_(std::begin(kUsualViews), std::end(kUsualViews)), view_(view) {
  AddIfNew(all_views_, view);
  usual_views_ = static_cast<int>(all_views_.size());
  for (const View* other : catalog.Views()) {
    if (other->group != kFlameGroup) AddIfNew(all_views_, other->name);
  }

  for (const int seconds : kWindowSeconds) windows_.push_back(absl::Seconds(seconds));
  if (window != absl::ZeroDuration() && !IsIn(windows_, window))
    windows_.insert(std::ranges::upper_bound(windows_, window), window);
  windows_.push_back(absl::ZeroDuration());
  window_ = PlaceOf(window, windows_);
}

bool WatchControls::Press(const KeyName& key) {
  if (key == "q" || key == "Q") return false;
  if (key == "Tab" || key == "ArrowRight") {
    StepView(1);
  } else if (key == "Shift+Tab" || key == "ArrowLeft") {
    StepView(-1);
  } else if (key == "+" || key == "=" || key == "NumpadAdd") {
    if (window_ + 1 < windows_.size()) ++window_;
  } else if (key == "-" || key == "NumpadSubtract") {
    if (window_ > 0) --window_;
  } else if (key == "v" || key == "n") {
    const Page page = key == "v" ? Page::kList : Page::kNotes;
    Turn(page_ == page ? Page::kView : page);
  } else if (page_ != Page::kView && (key == "Escape" || key.ends_with("Enter"))) {
    if (page_ == Page::kList && key != "Escape") view_ = all_views_[position_];
    Turn(Page::kView);
  } else {
    Scroll(key);
  }
  return true;
}

void WatchControls::Turn(Page page) {
  page_ = page;
  last_start_ = kBottom;
  position_ = page == Page::kList ? PlaceOf(view_, all_views_) : 0;
}

void WatchControls::StepView(int step) {
  const int place = PlaceOf(view_, all_views_);
  view_ = all_views_[place < usual_views_ ? (place + step + usual_views_) % usual_views_ : 0];
  Turn(Page::kView);
}

void WatchControls::Scroll(const KeyName& key) {
  const int last = page_ == Page::kList ? static_cast<int>(all_views_.size()) - 1 : last_start_;
  if (const int lines = LinesMovedBy(key, room_); lines != 0)
    position_ = std::clamp(position_ + lines, 0, last);
}

int WatchControls::Fit(int lines, int room) {
  room_ = std::max(room, 1);
  last_start_ = std::max(lines - room_, 0);
  if (page_ == Page::kList) return std::clamp(position_ - room_ / 2, 0, last_start_);
  return position_ = std::min(position_, last_start_);
}

}  // namespace jfrview
