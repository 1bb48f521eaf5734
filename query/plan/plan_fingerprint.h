#pragma once

#include <string>

#include "query/plan/plan.h"

namespace jfrview {

// Of a plan that reads events. Two with the same fingerprint collect the same partial results.
std::string PlanFingerprint(const Plan& plan);

}  // namespace jfrview
