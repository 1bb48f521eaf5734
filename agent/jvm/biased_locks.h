// Before JDK 15, HotSpot biases a lock to the first thread that takes it. At the 20th and the 40th
// time that a bias is revoked for one class it walks all stacks, which takes seconds if there are
// thousands. The agent's Java thread must not be what sets that off.
#pragma once

#include "agent/jvm/java_calls.h"

namespace jfrview {

// An object that nobody has locked yet is then never biased.
void ExemptFromBias(const JavaEnv& env, jobject object);

// Loading classes and linking lambdas lock the bins of the JDK's shared maps. This brings on both
// walks for those, so call it only while the threads are few. A program with threads soon gets
// there by itself.
void EndBiasOfMapBins(const JavaEnv& env);

}  // namespace jfrview
