// The finding that a running JVM's data has stopped.
#pragma once

#include "base/budget.h"
#include "parser/recording/source.h"
#include "views/result/triage.h"

namespace jfrview {

// It comes first, unless a finding about the heap says why the JVM is sick.
Status AddStall(const Stall& stall, const Source& source, const Budget& budget, Triage& triage);

}  // namespace jfrview
