#pragma once

#include <string>

#include "views/triage/triage.h"

namespace jfrview {

Sheet SheetOfThreads(std::span<const ThreadLoad> threads);
Sheet SheetOfFindings(std::span<const Finding> findings);

// In the request's format. Only JSON holds the notes.
Status RenderTriage(const Triage& triage, const Request& request, const absl::TimeZone& zone,
                    const Budget& budget, std::string& out);

}  // namespace jfrview
