#pragma once

#include <string>

#include "views/result/profile.h"

namespace jfrview {

// In the format of github.com/google/pprof, not compressed. In a comparison the stacks from before
// are its base, scaled to the time that those from after cover.
std::string RenderPprof(const Profile& profile);

}  // namespace jfrview
