#include "agent/sampler/stack_reader.h"

#include <absl/time/clock.h>

#include "base/budget.h"

namespace jfrview {

// A recursion can fill all frames, and only its callers say what it is for. JVMTI can also count
// from the bottom, but that walks a stack of any depth, for seconds.
void StackReader::KeepOutermost(jthread thread, jint state, std::span<jvmtiFrameInfo> frames) {
  constexpr jint kDeepest = 4096;
  constexpr size_t kOutermost = 128;
  if (frames.size() < depth() || depth() >= kDeepest ||
      (state & JVMTI_THREAD_STATE_RUNNABLE) == 0 || deep_stacks_left_ == 0)
    return;
  --deep_stacks_left_;
  std::vector<jvmtiFrameInfo> whole(kDeepest);
  jint count = 0;
  pause_ += hotspot_.PauseOf(
      [&] { env_.jvmti->GetStackTrace(thread, 0, kDeepest, whole.data(), &count); });
  if (count == kDeepest || static_cast<size_t>(count) < frames.size()) return;
  whole.resize(count);
  std::ranges::copy(std::span(whole).first(frames.size() - kOutermost), frames.begin());
  std::ranges::copy(std::span(whole).last(kOutermost), frames.end() - kOutermost);
}

absl::Duration StackReader::ReadAtSafepoint(std::span<const jthread> threads, size_t first,
                                            Visitor visit) {
  jvmtiStackInfo* stacks = nullptr;
  jvmtiError error = JVMTI_ERROR_NONE;
  const absl::Duration pause = hotspot_.PauseOf([&] {
    error = env_.jvmti->GetThreadListStackTraces(static_cast<jint>(threads.size()), threads.data(),
                                                 static_cast<jint>(depth()), &stacks);
  });
  if (error != JVMTI_ERROR_NONE || stacks == nullptr) return pause;
  const JvmtiMemory owner(stacks, {env_.jvmti});
  for (const jvmtiStackInfo& stack : std::span(stacks, threads.size())) {
    const std::span frames(stack.frame_buffer, stack.frame_count);
    if (pause < kSlowPause / 4) KeepOutermost(stack.thread, stack.state, frames);
    if ((stack.state & JVMTI_THREAD_STATE_ALIVE) != 0) visit(first, stack.state, frames);
    ++first;
  }
  return pause;
}

absl::Duration StackReader::ReadByHandshake(jthread thread, size_t place, Visitor visit) {
  jint before = 0;
  jint state = 0;
  jint count = 0;
  const absl::Duration started = Uptime();
  env_.jvmti->GetThreadState(thread, &before);
  const jvmtiError error =
      env_.jvmti->GetStackTrace(thread, 0, static_cast<jint>(depth()), frames_.data(), &count);
  env_.jvmti->GetThreadState(thread, &state);
  // If it has just begun or ended a wait, the stack is of either moment.
  if (state != before) state = JVMTI_THREAD_STATE_ALIVE | JVMTI_THREAD_STATE_RUNNABLE;
  if (error == JVMTI_ERROR_NONE) KeepOutermost(thread, state, std::span(frames_).first(count));
  const absl::Duration elapsed = Uptime() - started;
  if (error == JVMTI_ERROR_NONE) visit(place, state, std::span(frames_).first(count));
  return elapsed;
}

bool StackReader::Read(std::span<const jthread> threads, bool are_virtual, Visitor visit) {
  // About 5 ms of work, after which the application gets a turn.
  constexpr size_t kBatch = 256;
  // Each takes a second look, which on JDK 8 and 11 is a safepoint.
  deep_stacks_left_ = 2;
  // JDK 21 needs a safepoint for a virtual thread too.
  const bool needs_safepoint = env_.version < (are_virtual ? 22 : 17);
  for (size_t first = 0; first < threads.size(); first += needs_safepoint ? kBatch : 1) {
    absl::Duration pause;
    if (needs_safepoint) {
      if (first != 0) absl::SleepFor(absl::Milliseconds(5));
      pause = ReadAtSafepoint(threads.subspan(first, std::min(kBatch, threads.size() - first)),
                              first, visit);
    } else {
      const int64_t collecting = hotspot_.CollectionTicks();
      pause = ReadByHandshake(threads[first], first, visit);
      // Waiting for a collection is no pause of its making.
      if (!handshakes_pause_ || are_virtual || collecting != hotspot_.CollectionTicks()) continue;
    }
    pause_ += pause;
    if (pause >= kSlowPause) return false;
  }
  return true;
}

}  // namespace jfrview
