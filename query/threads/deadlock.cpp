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

#include <absl/strings/ascii.h>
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

bool IsThreadHeading(std::string_view line) {
  return line.size() >= 3 && line.starts_with('"') && line.ends_with("\":");
}

void ReadFirstWait(std::string_view waits, Deadlock& deadlock) {
  for (std::string_view line : absl::StrSplit(waits, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (IsThreadHeading(line)) {
      deadlock.waiter = line.substr(1, line.size() - 3);
    } else if (line.starts_with("waiting ")) {
      deadlock.lock = ClassOfLock(line);
    } else if (constexpr std::string_view kHeld = "which is held by \"";
               absl::StrContains(line, kHeld)) {
      // It can follow "in JNI, ".
      deadlock.holder = absl::StripSuffix(line.substr(line.find(kHeld) + kHeld.size()), "\"");
      return;
    }
  }
}

std::string_view SiteOfFirstStack(std::string_view stacks) {
  int headings = 0;
  for (std::string_view line : absl::StrSplit(stacks, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (IsThreadHeading(line) && ++headings > 1) break;
    if (absl::ConsumePrefix(&line, "at ") && !IsFrameOfLock(line)) return line;
  }
  return "";
}

}  // namespace

Deadlock ParseDeadlock(std::string_view report) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(report, absl::MaxSplits("\nJava stack information", 1));
  Deadlock deadlock{.site = std::string(SiteOfFirstStack(parts.second))};
  ReadFirstWait(parts.first, deadlock);
  return deadlock;
}

}  // namespace jfrview
