// What the kernel says of one of this process's threads.
#pragma once

#include <optional>
#include <span>

#include "agent/sampler/sampled_thread.h"
#include "agent/sampler/thread_internals.h"

namespace jfrview {

// Empty if the thread is gone.
std::optional<absl::Duration> CpuTimeOfThread(int os_id);
absl::Duration OwnCpuTime();
// False where CPU time moves in ticks of milliseconds, as under gVisor. A thread can then have run
// although its time has not moved.
bool HasExactCpuTimes();

// Empty unless the thread is asleep in a system call. It needs a descriptor for a moment.
std::optional<Endpoint> BlockedCallOf(int os_id, const ThreadInternals& memory,
                                      std::span<const int> listening_ports);

}  // namespace jfrview
