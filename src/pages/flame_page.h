#pragma once

#include <absl/time/time.h>
#include <string>
#include <string_view>

#include "views/profile.h"

namespace jfrview {

// One HTML file that loads nothing. `source` says what was read.
std::string RenderFlamePage(const Profile& profile, std::string_view source,
                            const absl::TimeZone& zone);

}  // namespace jfrview
