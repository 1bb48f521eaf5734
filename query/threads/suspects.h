// Who probably holds a resource that has no owner, such as a pool or a latch.
#pragma once

#include "query/threads/wait_graph.h"

namespace jfrview {

// A wait that is shorter is part of ordinary work.
inline constexpr int64_t kLastingWait = 1'000'000'000;

// `waiters` all wait for one resource. `working` are all threads that are not idle.
std::vector<const PlacedThread*> FindSuspects(std::span<const PlacedThread* const> waiters,
                                              std::span<const PlacedThread* const> working);

}  // namespace jfrview
