// The last steps of planning, in their order. They fit a plan to the way it is run.
#pragma once

#include "query/plan/plan.h"

namespace jfrview {

// Each group shows the name that its thread had at its last event.
void NameThreadKeys(Plan& plan);

// Frames that nobody sees need no decoding, unless something is computed from them.
void LimitFrames(size_t frames_shown, Plan& plan);

void ShareStates(Plan& plan);

// For a plan with plain rows, which can then be sorted, and dropped, as they come.
void MakeKeysOfOutputs(Plan& plan);

}  // namespace jfrview
