// THREAD_TIME(), LOCK_WAITS() and IO_WAITS(): where the time of the window went.
#pragma once

#include "query/waits/thread_rows.h"

namespace jfrview {

StatusOr<ComputedTable> ComputeThreadTime(const ThreadData& data, UsedColumns used);

// The waits that the JVM has recorded, and those that only the sampler has seen: because they have
// not ended, or because the JVM has no event for them.
StatusOr<ComputedTable> ComputeWaits(const ThreadData& data, UsedColumns used, bool is_io);

}  // namespace jfrview
