#include "agent/recorder/jvm_context.h"

#include <algorithm>

#include "base/budget.h"
#include "base/units.h"

namespace jfrview {

Status JvmContext::CheckBudget(const Operation& operation) const {
  const absl::Duration now = Uptime();
  const absl::Duration wait = governor.Wait(operation, now);
  if (wait == absl::ZeroDuration()) return OkStatus();
  const Cost cost = governor.Estimate(operation, now);
  return DataError("that could pause the JVM for {} and write {}, which is more than {}",
                   FormatDuration(absl::ToInt64Nanoseconds(cost.pause)),
                   FormatBytes(static_cast<int64_t>(cost.bytes)),
                   wait == absl::InfiniteDuration()
                       ? "the agent's budget"
                       : "the agent's budget allows now. Try again in " +
                             absl::FormatDuration(absl::Ceil(wait, absl::Seconds(1))));
}

}  // namespace jfrview
