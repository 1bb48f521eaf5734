// From the options of a request to the stretch of a recording that it is about.
#pragma once

#include <optional>

#include <absl/time/time.h>

#include "parser/recording/recording.h"
#include "parser/recording/window.h"
#include "views/request/request.h"

namespace jfrview {

struct Clock {
  // Set if a JVM is still writing the recording.
  std::optional<absl::Time> live_now;
  absl::TimeZone zone;
};

// With no defaults. `recording` has chunks if `from` or `to` is given.
StatusOr<WindowLimits> GivenLimits(const Request& request, const Recording& recording,
                                   const Clock& clock);

// The same, but of a live JVM a request without a window gets the last 10 minutes, up to 32 MB.
StatusOr<WindowLimits> LimitsOfView(const Request& request, const Recording& recording,
                                    const Clock& clock);

// The equally long stretch that ends where `window` starts.
WindowLimits LimitsBefore(const Window& window);

// The same stretch, 24 hours earlier.
WindowLimits LimitsOfDayBefore(const Window& window);

// A round length, in nanoseconds, that cuts the window into at most about 40 parts.
int64_t StepOf(const Window& window);

}  // namespace jfrview
