// A report has this shape. For a lock of java.util.concurrent, the second line ends in "(a
// CLASS),".
//
//   "worker-1":
//     waiting to lock monitor 0x7f10 (object 0x6c20, a java.lang.Object),
//     which is held by "worker-2"
//   ...
//   Java stack information for the threads listed above:
//   "worker-1":
//           at shop.Bank.transfer(Bank.java:12)
#include "query/threads/deadlock.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

namespace jfrview {
namespace {

std::string_view ClassOfLock(std::string_view line) {
  for (const std::string_view marker : {", a ", "(a "}) {
    if (const size_t at = line.find(marker); at != std::string_view::npos) {
      line.remove_prefix(at + marker.size());
      return line.substr(0, line.find(')'));
    }
  }
  return "";
}

bool IsFrameOfLock(std::string_view frame) {
  return frame.starts_with("java.util.concurrent.locks.") ||
         absl::StrContains(frame, ".misc.Unsafe.park(");
}

// What follows the first `marker`; empty if there is none.
std::string_view After(std::string_view text, std::string_view marker) {
  const size_t at = text.find(marker);
  return at == std::string_view::npos ? "" : text.substr(at + marker.size());
}

// A name can hold quotes and line breaks, and masking a secret at its end takes the closing quote
// too. So a name ends where the line that must follow it begins.
void ReadFirstWait(std::string_view waits, Deadlock& deadlock) {
  waits = After(waits, "\"");
  const size_t wait = waits.find("\n  waiting ");
  if (wait == std::string_view::npos) return;
  deadlock.waiter = absl::StripSuffix(waits.substr(0, wait), "\":");
  waits.remove_prefix(wait + 1);
  deadlock.lock = ClassOfLock(waits.substr(0, waits.find('\n')));
  const std::string_view holder = After(waits, "which is held by \"");
  const size_t end = std::min(holder.find("\n\n"), holder.find("\n\""));
  deadlock.holder = absl::StripSuffix(absl::StripSuffix(holder.substr(0, end), "\n"), "\"");
}

std::vector<std::string> FramesOfFirstStack(std::string_view stacks) {
  std::vector<std::string> frames;
  stacks = After(stacks, "\n\"");
  for (std::string_view line : absl::StrSplit(stacks.substr(0, stacks.find("\n\"")), '\n')) {
    if (absl::ConsumePrefix(&line, "\tat ") && !IsFrameOfLock(line)) frames.emplace_back(line);
  }
  return frames;
}

}  // namespace

Deadlock ParseDeadlock(std::string_view report) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(report, absl::MaxSplits("\nJava stack information", 1));
  Deadlock deadlock{.frames = FramesOfFirstStack(parts.second)};
  ReadFirstWait(parts.first, deadlock);
  return deadlock;
}

}  // namespace jfrview
