#pragma once

#include "parser/recording/recording.h"
#include "parser/recording/window.h"
#include "query/code/own_code.h"

namespace jfrview {

// What the agent last inferred or was given in each of the window's JVMs. For a JVM without the
// agent, it is the package of its main class.
StatusOr<OwnCode> FindOwnCode(const Recording& recording, const Window& window,
                              const Recording& samples, Budget& budget);

}  // namespace jfrview
