// What is where on the screen of watch.
#pragma once

#include <string_view>
#include <vector>

#include <absl/time/time.h>

#include "tool/watch/watch_controls.h"
#include "tool/watch/watch_refresher.h"
#include "tool/watch/watch_screen.h"

namespace jfrview {

// At most as many lines as the screen has. It keeps the position of `controls` within the page.
// The age of the data goes by `now`, so it grows even if no further snapshot ever comes.
std::vector<ScreenLine> LayOutWatch(std::string_view source_name, const Snapshot& snapshot,
                                    WatchControls& controls, ScreenSize size, absl::Time now);

}  // namespace jfrview
