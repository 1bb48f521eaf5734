// All that the agent's Java thread works with. No other thread touches it.
#pragma once

#include <absl/functional/function_ref.h>

#include "agent/jvm/governor.h"
#include "agent/jvm/hotspot.h"
#include "agent/jvm/java_heap.h"
#include "agent/recorder/deadlock_event.h"
#include "agent/recorder/flight_recorder.h"

namespace jfrview {

struct JvmContext {
  JvmContext(JavaVM* vm, const JavaEnv& java, Governor& shared_governor)
      : env(java),
        hotspot(vm, java.version),
        heap(env, hotspot),
        recorder(env),
        deadlock_event(env),
        governor(shared_governor) {}

  // Fails unless the governor allows it now, with words that can follow "since".
  Status CheckBudget(const Operation& operation) const;

  const JavaEnv env;
  const HotSpot hotspot;
  JavaHeap heap;
  FlightRecorder recorder;
  DeadlockEvent deadlock_event;
  // The sampler uses it too.
  Governor& governor;
};

}  // namespace jfrview
