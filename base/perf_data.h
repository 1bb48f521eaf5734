// The counters that HotSpot publishes in /tmp/hsperfdata_USER/PID, as jps and jstat read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <absl/container/flat_hash_map.h>

namespace jfrview {

// By name. Numbers are in decimal.
using PerfCounters = absl::flat_hash_map<std::string, std::string>;

// Empty if the bytes are no such file, or the JVM has not opened it to readers yet.
PerfCounters ParsePerfData(std::string_view bytes);

// For the counters of this process, where they lie: the JVM keeps changing the number. Null if
// there is none of that name.
const volatile int64_t* FindPerfCounter(std::string_view bytes, std::string_view wanted);

}  // namespace jfrview
