// What the reader must know about the stretch of time behind an answer.
#pragma once

#include <absl/time/time.h>

#include "base/note.h"
#include "parser/recording.h"
#include "parser/window.h"

namespace jfrview {

Notes WindowNotes(const Recording& recording, const WindowLimits& limits, const Window& window,
                  const absl::TimeZone& zone);

// How old a running JVM's newest data is. The note has the code "stale", and gives the reason, if
// newer data is known to be `held_back` or a flush is overdue. Otherwise it has the code "age".
Note DescribeAge(absl::Duration age, bool held_back, std::string_view reason);

}  // namespace jfrview
