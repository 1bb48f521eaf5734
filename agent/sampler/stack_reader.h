// Takes the stacks of threads, in the way that pauses each JDK the least.
#pragma once

#include <span>

#include <absl/functional/function_ref.h>

#include "agent/jvm/hotspot.h"
#include "agent/jvm/java_calls.h"

namespace jfrview {

// A round that stops the JVM for so long at once is given up.
inline constexpr absl::Duration kSlowPause = absl::Milliseconds(100);

class StackReader {
 public:
  // Gets a place in the list, JVMTI's state and the frames, which are fresh from the JVM.
  using Visitor = absl::FunctionRef<void(size_t, jint, std::span<const jvmtiFrameInfo>)>;

  // Borrows `hotspot`.
  StackReader(const JavaEnv& env, const HotSpot& hotspot, int depth)
      : env_(env), hotspot_(hotspot), frames_(depth) {}

  // Passes over threads that have ended. False if it gave up.
  bool Read(std::span<const jthread> threads, bool are_virtual, Visitor visit);

  size_t depth() const { return frames_.size(); }
  // While it reads the stack of one thread, no virtual thread can be mounted.
  void CountHandshakesAsPauses() { handshakes_pause_ = true; }
  // For how long it has held up the application since the last call.
  absl::Duration TakePause() { return std::exchange(pause_, absl::ZeroDuration()); }

 private:
  void KeepOutermost(jthread thread, jint state, std::span<jvmtiFrameInfo> frames);
  absl::Duration ReadAtSafepoint(std::span<const jthread> threads, size_t first, Visitor visit);
  absl::Duration ReadByHandshake(jthread thread, size_t place, Visitor visit);

  const JavaEnv env_;
  const HotSpot& hotspot_;
  std::vector<jvmtiFrameInfo> frames_;
  int deep_stacks_left_ = 0;
  bool handshakes_pause_ = false;
  absl::Duration pause_;
};

}  // namespace jfrview
