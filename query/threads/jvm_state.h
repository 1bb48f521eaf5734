// What the JVM says that a thread is doing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace jfrview {

enum class JvmState : uint8_t {
  kRunnable,
  // In a native method, which may be computing or waiting.
  kInNative,
  kWaitingInNative,
  // For a monitor.
  kBlocked,
  // For another thread to initialise a class.
  kInitializing,
  // In Object.wait.
  kWaiting,
  kParked,
  kSleeping,
  // It has ended, or is no longer in the sample of virtual threads.
  kGone,
};

// As jfrview.ThreadSample stores them.
inline constexpr std::string_view kJvmStateNames[] = {"RUNNABLE", "IN_NATIVE",  "WAITING_IN_NATIVE",
                                                      "BLOCKED",  "CLASS_INIT", "WAITING",
                                                      "PARKED",   "SLEEPING",   "GONE"};

inline JvmState JvmStateNamed(std::string_view name) {
  const auto* found = std::ranges::find(kJvmStateNames, name);
  return found == std::end(kJvmStateNames) ? JvmState::kRunnable
                                           : static_cast<JvmState>(found - kJvmStateNames);
}

}  // namespace jfrview
