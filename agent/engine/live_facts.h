// Gathering what the agent's recording leaves out for its secrets, when a request wants it.
#pragma once

#include "agent/recorder/live_state.h"
#include "parser/recording/preparation.h"

namespace jfrview {

// Adds to `state`. It needs nothing from Java.
void GatherFacts(const Preparation& wanted, LiveState& state);

}  // namespace jfrview
