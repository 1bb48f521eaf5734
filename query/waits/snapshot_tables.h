// THREADS() and BLOCKERS(): the threads at the end of the window.
#pragma once

#include "query/waits/thread_rows.h"

namespace jfrview {

StatusOr<ComputedTable> ComputeThreads(const ThreadData& data);
StatusOr<ComputedTable> ComputeBlockers(const ThreadData& data);

}  // namespace jfrview
