// What the JVM's threads are doing, as far as that is cheap to learn.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "agent/jvm/java_calls.h"

namespace jfrview {

// The platform threads. The references last as long as the caller's JavaCalls, which may then make
// so many for each.
std::vector<jthread> AllThreads(const JavaEnv& env, int references_each = 1);

// Of the whole process. It asks the kernel.
uint64_t CountThreads();

// Of all stacks together, judged by a few. It stops the threads for a moment.
uint64_t EstimateFrames(const JavaEnv& env);

// The ids of those that wait for a lock which a thread can own, in order. Only they can be in a
// deadlock. It takes no heap, and stops no thread.
StatusOr<std::vector<jlong>> ThreadsWaitingForLocks(const JavaEnv& env);

// Empty if there is no deadlock, and else the part of a thread dump that would describe it. It
// stops the threads, but walks only the stacks of those that are deadlocked.
StatusOr<std::string> DescribeDeadlock(const JavaEnv& env);

}  // namespace jfrview
