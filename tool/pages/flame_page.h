#pragma once

#include <string>
#include <string_view>

#include <absl/time/time.h>

#include "tool/pages/profile_data.h"

namespace jfrview {

// An element for flame.js to draw in.
std::string RenderFlameGraph(std::string_view type, const ProfileData& data);

// The scripts that those need.
std::string FlameScripts();

// One HTML file that loads nothing. `source` says what was read, and `baseline` what a comparison
// is with.
std::string RenderFlamePage(const Profile& profile, const OwnCode& own_code,
                            std::string_view source, std::string_view baseline,
                            const absl::TimeZone& zone);

}  // namespace jfrview
