// The diagnosis, as a report shows it.
#pragma once

#include <string>

#include <absl/time/time.h>

#include "views/result/triage.h"

namespace jfrview {

std::string RenderHtmlVitalSigns(const Triage& triage);

// Numbered from 1, and with what could not be checked.
std::string RenderHtmlFindings(const Triage& triage, const absl::TimeZone& zone);

}  // namespace jfrview
