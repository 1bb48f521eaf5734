#pragma once

#include <string>

#include "query/plan/plan.h"

namespace jfrview {

// Of a plan that reads events. Two with the same spelling collect the same partial results.
std::string SpellLeaf(const Plan& plan);

}  // namespace jfrview
