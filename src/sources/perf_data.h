// The counters that HotSpot publishes in /tmp/hsperfdata_USER/PID, as jps and jstat read them.
#pragma once

#include <string>
#include <string_view>

#include <absl/container/flat_hash_map.h>

namespace jfrview {

// By name. Numbers are in decimal.
using PerfCounters = absl::flat_hash_map<std::string, std::string>;

// Empty if the bytes are no such file, or the JVM has not opened it to readers yet.
PerfCounters ParsePerfData(std::string_view bytes);

}  // namespace jfrview
