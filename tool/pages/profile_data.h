// A profile as stacks.js reads it.
#pragma once

#include <string>

#include "query/code/own_code.h"
#include "tool/pages/chart_axes.h"
#include "views/result/profile.h"

namespace jfrview {

struct ProfileData {
  std::string html;
  bool is_coarse = false;
};

// It is coarsened until it takes at most `room` bytes, which is some kB at least. Without an axis
// it has no steps.
ProfileData RenderProfileData(const Profile& profile, const OwnCode& own_code, const TimeAxis* axis,
                              size_t room);

}  // namespace jfrview
