#pragma once

#include <string>

#include "base/budget.h"
#include "views/render/output.h"
#include "views/result/profile.h"

namespace jfrview {

// A line for each stack: its frames joined by semicolons, and its weight. A comparison has two
// weights, before and after, each for one second.
Status RenderCollapsed(const Profile& profile, Output& output);

}  // namespace jfrview
