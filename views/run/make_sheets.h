// From what a request names to its sheets.
#pragma once

#include <vector>

#include "views/catalog/catalog.h"
#include "views/run/run_views.h"

namespace jfrview {

// all-views or all-events.
bool IsCollection(const Request& request);

// `status`, which only the agent can answer, unless the user has a view of that name.
bool IsStatusView(const Request& request, const Catalog& catalog);

// The views of the catalogue that a request names; none if it names something else.
std::vector<const View*> ViewsNamed(const Request& request, const Catalog& catalog);

StatusOr<std::vector<Sheet>> MakeSheets(const Catalog& catalog, const RunContext& context);

// Unless the user has a view of that name. Triage has a sheet for each rule, and then the vital
// signs.
bool IsTriage(const Request& request, const Catalog& catalog);
bool IsFlame(const Request& request, const Catalog& catalog);
bool GivesCollapsedStacks(const Request& request, const Catalog& catalog);

}  // namespace jfrview
