#pragma once

#include <string>

#include "query/plan/plan.h"

namespace jfrview {

// Equal for two plans that collect the same from the events of any chunk, whatever they then make
// of it. It holds no address, so it is the same in every process.
std::string PlanFingerprint(const Plan& plan, const Decoding& decoding);

}  // namespace jfrview
