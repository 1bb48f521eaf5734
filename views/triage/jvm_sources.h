// Growth and rates mean nothing from one JVM to the next, so triage looks at each alone.
#pragma once

#include <vector>

#include "parser/recording/source.h"
#include "parser/recording/window.h"

namespace jfrview {

// One for each JVM in the window, with the profilers that ran beside it. The one that ended last
// comes last.
std::vector<Source> SplitByJvm(const Source& source, const Window& window);

}  // namespace jfrview
