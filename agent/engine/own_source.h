// The JVM that the agent is in, as a source of data.
#pragma once

#include "agent/recorder/live_state.h"
#include "base/budget.h"
#include "parser/recording/source.h"
#include "protocol/agent_report.h"

namespace jfrview {

// `state` has just been refreshed. A failure says why there is no data.
StatusOr<Source> OpenOwnSource(const LiveState& state, bool only_threads, const Budget& budget);

// The same state, for the tool.
AgentReport ReportOf(const LiveState& state);

// It has no recording, and its history is yet to be set.
Source SourceOfOwnHistory(const LiveState& state);
// `folder` is the service's, or empty. It gives up if the store's disk does not answer.
StatusOr<History> OpenOwnHistory(const std::string& folder);

}  // namespace jfrview
