#include "agent/jvm_context.h"

#include <algorithm>

#include "base/budget.h"

namespace jfrview {

absl::Duration JvmContext::PauseOf(absl::FunctionRef<void()> work) const {
  const absl::Duration started = Uptime();
  const std::optional<absl::Duration> before = hotspot.TimeAtSafepoints();
  work();
  const std::optional<absl::Duration> after = hotspot.TimeAtSafepoints();
  const absl::Duration elapsed = Uptime() - started;
  return before && after ? std::min(*after - *before, elapsed) : elapsed;
}

}  // namespace jfrview
