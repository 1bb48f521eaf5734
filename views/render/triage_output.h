#pragma once

#include <string>

#include "views/request/request.h"
#include "views/result/triage.h"

namespace jfrview {

// In the request's format. Only JSON holds the notes.
Status RenderTriage(const Triage& triage, const Request& request, const absl::TimeZone& zone,
                    const Budget& budget, std::string& out);

}  // namespace jfrview
