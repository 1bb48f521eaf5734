// What the reader must know about the stretch of time behind an answer.
#pragma once

#include <absl/time/time.h>

#include "base/note.h"
#include "parser/recording.h"
#include "parser/window.h"

namespace jfrview {

Notes WindowNotes(const Recording& recording, const WindowLimits& limits, const Window& window,
                  const absl::TimeZone& zone);

}  // namespace jfrview
