// The thread that makes the agent a black box: it captures incidents and writes the history.
// docs/history.md describes both.
#pragma once

#include <jni.h>

#include "agent/disk/keeper.h"
#include "agent/engine/engine.h"

namespace jfrview {

// It works while the agent's recording runs. It runs no Java code, and nobody waits for it. Never
// destroy a started one.
class Watcher {
 public:
  // Borrows all.
  Watcher(const AgentOptions& options, Keeper& keeper, ThreadSampler& sampler, Engine& engine)
      : options_(options), keeper_(keeper), sampler_(sampler), engine_(engine) {}

  void Start(JavaVM* vm, int java_version);
  // The JVM is exiting: no new work begins.
  void Stop();

 private:
  class Rounds;

  void Run(JavaVM* vm, int java_version, const ServiceStore& store);
  // False if the JVM is exiting.
  bool Sleep();

  const AgentOptions& options_;
  Keeper& keeper_;
  ThreadSampler& sampler_;
  Engine& engine_;
  Mutex mutex_;
  Condition stopped_;
  bool is_stopping_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace jfrview
