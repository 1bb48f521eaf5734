#pragma once

#include "query/plan/plan.h"

namespace jfrview {

// Says of each column of a finished plan what it is, for whoever compares two of its tables.
void AssignRoles(Plan& plan);

}  // namespace jfrview
