// All that the agent's Java thread works with. No other thread touches it.
#pragma once

#include <absl/functional/function_ref.h>

#include "agent/jvm/hotspot.h"
#include "agent/jvm/java_heap.h"
#include "agent/recorder/deadlock_event.h"
#include "agent/recorder/flight_recorder.h"
#include "agent/recorder/governor.h"

namespace jfrview {

struct JvmContext {
  JvmContext(JavaVM* vm, const JavaEnv& java, uint64_t max_size)
      : env(java),
        hotspot(vm, java.version),
        heap(env, hotspot),
        recorder(env),
        deadlock_event(env),
        governor(max_size) {}

  // For how long the application stood still during `work`, other than for collections: those would
  // have come anyway. Without HotSpot's counters, all of the time counts.
  absl::Duration PauseOf(absl::FunctionRef<void()> work) const;

  // Fails unless the governor allows it now, with words that can follow "since".
  Status CheckBudget(const Operation& operation) const;

  const JavaEnv env;
  const HotSpot hotspot;
  JavaHeap heap;
  FlightRecorder recorder;
  DeadlockEvent deadlock_event;
  Governor governor;
};

}  // namespace jfrview
