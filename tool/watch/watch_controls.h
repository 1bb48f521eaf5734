// What the keys of watch have chosen.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "tool/watch/watch_page.h"
#include "tool/watch/watch_screen.h"
#include "views/catalog/catalog.h"

namespace jfrview {

// Downwards. Zero for a key that does not move.
int LinesMovedBy(const KeyName& key, int page);

class WatchControls {
 public:
  enum class Page : uint8_t { kView, kList, kNotes };
  enum class Wish : uint8_t { kStay, kQuit, kOtherJvm };

  struct ListedView {
    std::string name;
    std::string description;
  };

  // A window of zero is all data.
  WatchControls(const Catalog& catalog, const std::string& view, absl::Duration window);

  Wish Press(const KeyName& key);

  // Tells how many lines the page has, how many of them fit, and which of them lead further. Gives
  // the first to show.
  int Fit(int lines, int room, std::span<const PageRow> rows);
  // The page is being computed, so keys must not go by the rows of the last one.
  void Wait() { rows_.clear(); }

  Page page() const { return page_; }
  const Topic& topic() const { return places_.back().topic; }
  // The names of the pages that have led here, and of this one.
  std::string Trail() const;
  bool can_go_back() const { return places_.size() > 1; }
  absl::Duration window() const { return windows_[window_]; }
  // For the list: those that fit the search. Those that Tab goes through come first.
  std::vector<ListedView> ListedViews() const;
  // Set while it is being typed.
  const std::optional<std::string>& search() const { return search_; }
  // The line that Enter acts on; -1 if there is none.
  int marked_line() const;

 private:
  struct Place {
    Topic topic;
    // The first line that is shown, and the row that is marked.
    int top = 0;
    int row = 0;
    // Once a key has marked a row, the mark follows it when the rows change their order.
    std::optional<Topic> marked;
  };

  bool Type(const KeyName& key);
  void Turn(Page page);
  void Show(const std::string& view);
  void StepView(int step);
  void Enter();
  void Move(int lines);

  std::vector<ListedView> all_views_;
  int usual_views_ = 0;
  std::vector<Place> places_;
  std::vector<PageRow> rows_;
  std::vector<absl::Duration> windows_;
  size_t window_ = 0;
  Page page_ = Page::kView;
  std::optional<std::string> search_;
  // In the list, the line that is marked. In the notes, the first that is shown.
  int position_ = 0;
  int room_ = 1;
  int last_start_ = 0;
};

}  // namespace jfrview
