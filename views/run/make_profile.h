#pragma once

#include "views/result/profile.h"
#include "views/run/reading.h"

namespace jfrview {

// For a question of the kind kProfile. Past the request's limit, the lightest stacks become one.
StatusOr<Profile> MakeProfile(const Question& question, const Source& source, Resources resources);

// One for each of the question's views, from one pass. A view can have the start of a step of time
// as a fourth column, and any name in place of a stack trace.
StatusOr<std::vector<Profile>> MakeProfiles(const Question& question, const Source& source,
                                            Resources resources);

// As the views of this request take it.
StatusOr<OwnCode> OwnCodeOf(const Request& request, const Source& source, Budget& budget);

}  // namespace jfrview
