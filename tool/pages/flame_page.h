#pragma once

#include <string>
#include <string_view>

#include <absl/time/time.h>

#include "views/result/profile.h"

namespace jfrview {

// An element for flame.js to draw in, with at most `most_nodes` frames in each direction.
std::string RenderFlameGraph(const Profile& profile, size_t most_nodes);

// One HTML file that loads nothing. `source` says what was read.
std::string RenderFlamePage(const Profile& profile, std::string_view source,
                            const absl::TimeZone& zone);

}  // namespace jfrview
