#pragma once

#include "views/result/profile.h"
#include "views/run/reading.h"

namespace jfrview {

// For a question of the kind kProfile. Past the request's limit, the lightest stacks become one.
StatusOr<Profile> MakeProfile(const Question& question, const Source& source, Resources resources);

}  // namespace jfrview
