// THREAD_CPU() and PROCESS(): what the agent has measured of the threads and the process.
#pragma once

#include "query/waits/series.h"
#include "query/waits/thread_rows.h"

namespace jfrview {

StatusOr<ComputedTable> ComputeThreadCpu(const ThreadData& data);
StatusOr<ComputedTable> ComputeProcess(const ThreadData& data);

// Adds the CPU time that `span` reports to `cpu`, in seconds.
void AddCpuTime(const ThreadSpan& span, const Seconds& seconds, Series& cpu);
// Unlike the threads of the recorder and the agent, which work in an idle JVM too.
bool IsOfApplication(const ThreadSpan& span);

}  // namespace jfrview
