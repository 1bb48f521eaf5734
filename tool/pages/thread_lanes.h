// A lane for each pool of threads, with the states of its threads over time.
#pragma once

#include <span>
#include <string>

#include "tool/pages/chart_axes.h"
#include "views/result/profile.h"
#include "views/result/triage.h"

namespace jfrview {

// `states` is the table kThreadStates. Empty if that is.
// The element has the id "chart-threads".
std::string RenderThreadLanes(const Profile& states, const Window& window,
                              std::span<const Finding> findings, const absl::TimeZone& zone);

}  // namespace jfrview
