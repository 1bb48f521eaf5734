// HOLDUPS(): a row for each cause that has held threads up.
#pragma once

#include "query/waits/thread_rows.h"

namespace jfrview {

// A holdup that goes on lasts until `end`.
StatusOr<ComputedTable> ComputeHoldups(const ThreadData& data, int64_t end);

}  // namespace jfrview
