// What the methods of the JDK and of well-known libraries say of a thread that is in them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "query/threads/jvm_state.h"

namespace jfrview {

// docs/threads.md explains each.
enum class ThreadState : uint8_t { kRunning, kIo, kLock, kPool, kFuture, kSleep, kIdle };

std::string_view NameOf(ThreadState state);

struct KnownWait {
  // The start of "package.Class.method(".
  std::string_view method;
  ThreadState state;
  // What the thread waits for.
  std::string_view what;
  // For a pool: the start of the methods that run only while one of its items is in use.
  std::string_view users;
};

// Each takes a method as in "java.lang.Thread.sleep(long)".
const KnownWait* FindKnownWait(std::string_view method);
// For a method in which the JVM parks a thread or the like.
std::optional<JvmState> MechanismOf(std::string_view method);
// A thread that has it on its stack is in the middle of a request or a job.
bool HandlesWork(std::string_view method);
// Of a client that reads only after it has asked for something.
bool IsOfClient(std::string_view method);

}  // namespace jfrview
