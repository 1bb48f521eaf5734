#include "parser/recording/freshness.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/units.h"

namespace jfrview {

std::string DescribeDelay(Delay delay, std::string_view detail) {
  const std::string more = Printable(detail);
  const std::string rotation = "on this JDK, new events can be read only after a chunk rotation";
  switch (delay) {
    case Delay::kNone:
      return "the newest chunk is missing from the repository";
    case Delay::kStarting:
      return "the agent's recording is still starting";
    case Delay::kNotWriting:
      return more.empty() ? "no recording is running" : more;
    case Delay::kHeapFull:
      return "the heap is full";
    case Delay::kNoAnswer:
      return more.empty() ? "the JVM does not answer a request for fresh data"
                          : fmt::format("the JVM failed to give fresh data ({})", more);
    case Delay::kRotatedRecently:
      return rotation + ", which jfrview requests at most every " + more;
    case Delay::kRotationForbidden:
      return rotation + ", which the agent option rotate=false forbids";
    case Delay::kOverBudget:
      return rotation + ", and " + more;
    case Delay::kNoHeapToRotate:
      return rotation + ", which is unsafe while the heap is full";
    case Delay::kNoRoomForChunk:
      return rotation + ", which is unsafe: " + more;
    case Delay::kNoAgent:
      return fmt::format(
          "{}. To load the agent, which rotates on request, run: jfrview attach {} record=false",
          rotation, more);
    case Delay::kAgentFailed:
      return rotation + ", and the request to the agent failed: " + more;
    case Delay::kStopped:
      return "the JVM is stopped";
    case Delay::kNeverFlushed:
      return "the JVM has not flushed its first chunk yet";
    case Delay::kNotFlushed:
      return "the JVM has not flushed any data since then, so it may be stuck";
    case Delay::kReported:
      break;
  }
  return Printable(detail);
}

namespace {

std::string TextOfAge(absl::Duration age) {
  return FormatDuration(std::max<int64_t>(absl::ToInt64Nanoseconds(age), 0));
}

}  // namespace

Freshness Freshness::Current(absl::Duration age) {
  return {{NoteCode::kAge, fmt::format("The newest data is {} old.", TextOfAge(age))}};
}

Freshness Freshness::Of(absl::Duration age, bool held_back, Stall why) {
  // Flushing itself takes a moment, and the JDK's periodic flush comes once a second.
  constexpr absl::Duration kNormalAge = absl::Seconds(2);
  if (!held_back && age <= kNormalAge) return Current(age);
  const bool is_routine = why.cause == Stall::Cause::kHeldBack && age < kLongestRoutineDelay;
  return {{NoteCode::kStale,
           fmt::format("The newest data is {} old: {}.", TextOfAge(age), why.reason), is_routine},
          std::move(why)};
}

}  // namespace jfrview
