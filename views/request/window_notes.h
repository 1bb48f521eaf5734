// What the reader must know about the stretch of time behind an answer.
#pragma once

#include <absl/time/time.h>

#include "base/note.h"
#include "parser/recording/recording.h"
#include "parser/recording/window.h"

namespace jfrview {

// The time on the clock, with its date unless all of the recording is from that day too.
std::string NameOfTime(int64_t time, const Recording& recording, const absl::TimeZone& zone);

// "The recording covers 14:00:00 - 14:04:30."
std::string DescribeCoverage(const Recording& recording, const absl::TimeZone& zone);

Notes WindowNotes(const Recording& recording, const WindowLimits& limits, const Window& window,
                  const absl::TimeZone& zone);

}  // namespace jfrview
