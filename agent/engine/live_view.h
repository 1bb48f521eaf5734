#pragma once

#include <string>

#include "agent/recorder/live_state.h"
#include "base/budget.h"
#include "base/status.h"
#include "protocol/agent_report.h"
#include "views/answer.h"
#include "views/catalog/catalog.h"
#include "views/request/request.h"

namespace jfrview {

// The text of the reply to JFR.view: the table, the notes, and the span of the data. `state` has
// just been refreshed.
StatusOr<std::string> AnswerLive(const Request& request, const Catalog& catalog,
                                 const LiveState& state, ResultCache& cache, Budget& budget);

// The same state, for the tool.
AgentReport ReportOf(const LiveState& state);

}  // namespace jfrview
