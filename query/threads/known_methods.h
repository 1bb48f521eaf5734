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

// What a method says of a thread that has it anywhere on its stack.
using Traits = uint32_t;
inline constexpr Traits kInRequest = 1;
inline constexpr Traits kInJob = 1 << 1;
inline constexpr Traits kInFinalizer = 1 << 2;
inline constexpr Traits kOnEventLoop = 1 << 3;
inline constexpr Traits kInExecutor = 1 << 4;
// These clients read only after they have asked for something.
inline constexpr Traits kInDatabaseClient = 1 << 5;
inline constexpr Traits kInOtherClient = 1 << 6;
// It reads whatever its peer may send, such as a heartbeat or a message.
inline constexpr Traits kListens = 1 << 7;
inline constexpr Traits kLooksUpName = 1 << 8;

// Each takes a method as in "java.lang.Thread.sleep(long)".
const KnownWait* FindKnownWait(std::string_view method);
// For a method in which the JVM parks a thread or the like.
std::optional<JvmState> MechanismOf(std::string_view method);
Traits TraitsOf(std::string_view method);

}  // namespace jfrview
