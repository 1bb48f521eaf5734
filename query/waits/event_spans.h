// Spans from events that are not about all threads at once: waits that have ended, and the samples
// of the JVM and of other profilers.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "query/waits/thread_data.h"

namespace jfrview {

// Each of these types is a wait with a duration. A wait can end long after the window, so this
// also reads all later chunks of the window's JVMs. `hosts` gets the name of each address.
Status ReadEndedWaits(const ThreadData& data, std::span<const std::string_view> types,
                      const SpanSink& sink, absl::flat_hash_map<Value, Value>* hosts = nullptr);

// Both give the number of samples in the window's chunks. The time that a sample stands for is an
// estimate.
// Those of async-profiler and Datadog, which are of all threads, running or not.
StatusOr<int64_t> ReadWallClockSpans(const ThreadData& data, const SpanSink& sink);
// The JVM's own, which are of threads that run Java code or are in a native method.
StatusOr<int64_t> ReadJvmSampleSpans(const ThreadData& data, const SpanSink& sink);

}  // namespace jfrview
