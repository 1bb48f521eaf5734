#include "query/tables/sample_tables.h"

#include <absl/strings/str_split.h>

#include "base/lists.h"

namespace jfrview {
namespace {

// Before version 3, async-profiler wrote its wall-clock samples under this name too.
constexpr Sampler kExecutionSample = {.events = "jdk.ExecutionSample",
                                      .columns =
                                          "sampledThread AS thread, 1 AS weight, "
                                          "COALESCE(state != 'STATE_SLEEPING', TRUE) AS running"};

// One event can stand for many rounds in which its thread has not moved.
constexpr Sampler kAsyncProfilerWall = {
    .events = "profiler.WallClockSample",
    .columns =
        "sampledThread AS thread, COALESCE(samples, 1) AS weight, "
        "COALESCE(state != 'STATE_SLEEPING', TRUE) AS running"};

constexpr Sampler kDatadogWall = {.events = "datadog.MethodSample",
                                  .columns =
                                      "eventThread AS thread, COALESCE(weight, 1) AS weight, "
                                      "COALESCE(state = 'RUNNABLE', TRUE) AS running"};

constexpr Sampler AsStandIn(Sampler wall) {
  wall.is_stand_in = true;
  wall.remark = "The recording has no CPU samples, so this is from its wall-clock samples.";
  return wall;
}

constexpr Sampler IfAnySleeps(Sampler sampler) {
  sampler.condition =
      "SELECT state FROM jdk.ExecutionSample WHERE state = 'STATE_SLEEPING' GROUP BY 1";
  return sampler;
}

constexpr Sampler kCpuSamplers[] = {
    kExecutionSample,
    {.events = "jdk.CPUTimeSample",
     .columns = "eventThread AS thread, 1 AS weight, TRUE AS running"},
    {.events = "datadog.ExecutionSample",
     .columns = "eventThread AS thread, COALESCE(weight, 1) AS weight, TRUE AS running"},
    AsStandIn(kAsyncProfilerWall),
    AsStandIn(kDatadogWall)};

constexpr Sampler kWallSamplers[] = {kAsyncProfilerWall, kDatadogWall,
                                     IfAnySleeps(kExecutionSample)};

constexpr Sampler kAllocationSamplers[] = {
    {.events = "jdk.ObjectAllocationSample",
     .columns = "eventThread AS thread, objectClass AS class, "
                "weight - COALESCE(LOOKUP(endTime, weight), 0) AS weight",
     .filter = "COALESCE(weight > LOOKUP(endTime, weight), TRUE)",
     .carries_history = true},
    // Its weight is the number of objects that it stands for.
    {.events = "datadog.ObjectSample",
     .columns = "eventThread AS thread, objectClass AS class, ROUND(size * weight) AS weight"},
    {.events = "jdk.ObjectAllocationInNewTLAB | jdk.ObjectAllocationOutsideTLAB",
     .columns = "eventThread AS thread, objectClass AS class, "
                "COALESCE(tlabSize, allocationSize) AS weight"}};

constexpr Sampler kNativeAllocationSamplers[] = {
    {.events = "profiler.Malloc", .columns = "eventThread AS thread, size AS weight"}};

// A thread also parks to wait for work, which is no lock.
constexpr Sampler kLockSamplers[] = {
    {.events = "jdk.JavaMonitorEnter | jdk.ThreadPark",
     .columns =
         "eventThread AS thread, COALESCE(monitorClass, parkedClass) AS class, duration AS weight",
     .filter = "eventType LIKE '%Enter' OR parkedClass LIKE 'java.util.concurrent.locks.%Sync' "
               "OR parkedClass = 'java.util.concurrent.locks.StampedLock'"}};

constexpr std::string_view kThrowColumns =
    "eventThread AS thread, thrownClass AS class, 1 AS weight, FALSE AS errorsOnly";
constexpr std::string_view kJvmTotal = "SELECT SUM(exceptions) FROM EXCEPTION_COUNTS()";

// Each Error gives a JavaErrorThrow and two JavaExceptionThrow: one from Throwable's constructor,
// and one from Error's. Either type can be switched off, and the second can be throttled.
constexpr Sampler kExceptionSamplers[] = {
    {.events = "jdk.JavaExceptionThrow | jdk.JavaErrorThrow",
     .columns = kThrowColumns,
     .filter = "eventType LIKE '%ErrorThrow' OR LOOKUP(thrownClass) IS NULL",
     .needs = "jdk.JavaExceptionThrow",
     .condition = "SELECT thrownClass, TRUE FROM jdk.JavaErrorThrow GROUP BY 1",
     .total = kJvmTotal},
    {.events = "jdk.JavaExceptionThrow",
     .columns = kThrowColumns,
     .filter = "COALESCE(stackTrace.topFrame.method.type != 'java.lang.Error', TRUE)",
     .total = kJvmTotal},
    {.events = "datadog.ExceptionSample",
     .columns = "eventThread AS thread, type AS class, 1 AS weight, FALSE AS errorsOnly",
     .shortfall = "Datadog records only a sample of the exceptions",
     .total = "SELECT SUM(count) FROM datadog.ExceptionCount",
     .has_total_by_chunk = true},
    // The second type has no events. It is named so that a note says how to switch it on.
    {.events = "jdk.JavaErrorThrow | jdk.JavaExceptionThrow",
     .columns = "eventThread AS thread, thrownClass AS class, 1 AS weight, TRUE AS errorsOnly",
     .shortfall = "the recording has events only for errors (java.lang.Error)",
     .total = kJvmTotal}};

constexpr SampleTable kSampleTables[] = {
    {"CPU_SAMPLES", kCpuSamplers, "running", true, "cpu"},
    {"EXECUTION_SAMPLES", kCpuSamplers, "", true},
    {"WALL_SAMPLES", kWallSamplers, "", true, "wall"},
    {"ALLOCATION_SAMPLES", kAllocationSamplers, "", true, "allocation"},
    {"NATIVE_ALLOCATION_SAMPLES", kNativeAllocationSamplers, "", true, "native"},
    {"LOCK_SAMPLES", kLockSamplers, "", false, "locks"},
    {"EXCEPTION_SAMPLES", kExceptionSamplers, "", false, "exceptions"}};

}  // namespace

std::vector<std::string> Sampler::EventTypes() const { return absl::StrSplit(events, " | "); }

std::vector<std::string> Sampler::NeededTypes() const {
  return absl::StrSplit(needs.empty() ? events : needs, " | ");
}

std::vector<std::string> SampleTable::EventTypes() const {
  std::vector<std::string> names;
  for (const Sampler& sampler : samplers) {
    for (std::string& one : sampler.EventTypes()) AddIfNew(names, std::move(one));
  }
  return names;
}

std::span<const SampleTable> SampleTables() { return kSampleTables; }

}  // namespace jfrview
