// How old a running JVM's newest data is, and why. The agent and the tool both take their words for
// that from here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <absl/time/time.h>

#include "base/note.h"

namespace jfrview {

// What keeps a running JVM's newest events from being readable.
enum class Delay : uint8_t {
  kNone,
  // The agent's recording is not running yet.
  kStarting,
  // No recording is being written to disk.
  kNotWriting,
  kHeapFull,
  // The JVM does not answer the agent.
  kNoAnswer,

  // JDK 8 and 11 show only closed chunks. These say why no chunk was closed.
  kRotatedRecently,
  kRotationForbidden,
  kOverBudget,
  kNoHeapToRotate,
  kNoRoomForChunk,
  kNoAgent,
  kAgentFailed,

  // As the tool sees it from outside.
  kStopped,
  kNeverFlushed,
  kNotFlushed,
  // The agent has given the reason in words.
  kReported,
};

// Half a sentence. `detail` is the error, period or pid that goes with the delay, if it has one.
std::string DescribeDelay(Delay delay, std::string_view detail = "");

// Why a running JVM's data has stopped.
struct Stall {
  enum class Cause : uint8_t {
    // As on JDK 8 and 11 between two chunks.
    kHeldBack,
    kNotRecording,
    kJvmIsSick,
  };

  Cause cause = Cause::kHeldBack;
  // From DescribeDelay.
  std::string reason;
  // The JVM's folder in /proc.
  std::string process;
};

// Longer than JDK 8 and 11 must wait between two requests for a closed chunk.
inline constexpr absl::Duration kLongestRoutineDelay = absl::Seconds(15);

struct Freshness {
  // The data is stale if newer data is known to be `held_back`, or if a flush is overdue. `why` is
  // the explanation for that case.
  static Freshness Of(absl::Duration age, bool held_back, Stall why);
  // Of data that is as new as can be expected.
  static Freshness Current(absl::Duration age);

  // Gives the age, and for stale data the reason.
  Note note;
  // Set if the data is stale.
  std::optional<Stall> stall;
};

}  // namespace jfrview
