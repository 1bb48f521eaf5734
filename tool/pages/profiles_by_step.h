// The flame graphs and main tables of a report, by the steps of its timeline, so that its page can
// show any span of them.
#pragma once

#include <string_view>
#include <vector>

#include "parser/recording/source.h"
#include "views/request/question.h"
#include "views/result/profile.h"

namespace jfrview {

// One more of those tables, which is no view. Each name is a state, a space and a pool.
inline constexpr std::string_view kThreadStates = "thread-states";

// The flame graph of that type, and then the tables of the same events, each with the name of its
// view as its type. What the user's own views replace has no steps, or is left out. A side that
// cannot be compared with gives a note.
StatusOr<std::vector<Profile>> ProfilesByStep(std::string_view type, Request request,
                                              const Catalog& catalog, const Source& source,
                                              Budget& budget);

}  // namespace jfrview
