// What the keys of watch have chosen.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "tool/watch/watch_screen.h"
#include "views/catalog/catalog.h"

namespace jfrview {

// Downwards. Zero for a key that does not move.
int LinesMovedBy(const KeyName& key, int page);

class WatchControls {
 public:
  enum class Page : uint8_t { kView, kList, kNotes };

  // A window of zero is all data.
  WatchControls(const Catalog& catalog, const std::string& view, absl::Duration window);

  // False if the key ends the program.
  bool Press(const KeyName& key);

  // Tells how many lines the page has, and how many of them fit. Gives the first to show.
  int Fit(int lines, int room);

  Page page() const { return page_; }
  const std::string& view() const { return view_; }
  absl::Duration window() const { return windows_[window_]; }
  // For the list. Those that Tab goes through come first.
  const std::vector<std::string>& all_views() const { return all_views_; }
  // In the list, the line that is marked. On other pages, the first that is shown.
  int position() const { return position_; }

 private:
  void Turn(Page page);
  void StepView(int step);
  void Scroll(const KeyName& key);

  std::vector<std::string> all_views_;
  int usual_views_ = 0;
  std::string view_;
  std::vector<absl::Duration> windows_;
  size_t window_ = 0;
  Page page_ = Page::kView;
  int position_ = 0;
  int room_ = 1;
  int last_start_ = 0;
};

}  // namespace jfrview
