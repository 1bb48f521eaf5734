#include "query/threads/thread_dump.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/text.h"

namespace jfrview {
namespace {

// What follows `marker`, up to one of `ends`. Empty if there is no marker.
std::string_view WordAfter(std::string_view text, std::string_view marker, const char* ends = " ") {
  const size_t at = text.find(marker);
  if (at == std::string_view::npos) return "";
  text.remove_prefix(at + marker.size());
  return text.substr(0, text.find_first_of(ends));
}

int64_t NumberAfter(std::string_view text, std::string_view marker) {
  const std::string_view word = WordAfter(text, marker, " :]");
  int64_t number = 0;
  const bool is_number =
      word.starts_with("0x") ? absl::SimpleHexAtoi(word, &number) : absl::SimpleAtoi(word, &number);
  return is_number ? number : 0;
}

// Where the name in HotSpot's heading ends.
size_t EndOfName(std::string_view heading) {
  const size_t ids = heading.rfind(" tid=0x");
  return ids == std::string_view::npos ? ids : heading.rfind('"', ids);
}

bool IsPlainHeading(std::string_view line) {
  const size_t quote = line.find(" \"");
  return line.starts_with('#') && quote > 1 && quote != std::string_view::npos &&
         line.find_first_not_of("0123456789", 1) == quote;
}

JvmState StateInText(std::string_view text) {
  if (absl::StrContains(text, "BLOCKED")) return JvmState::kBlocked;
  if (absl::StrContains(text, "(sleeping)")) return JvmState::kSleeping;
  if (absl::StrContains(text, "(on object monitor)")) return JvmState::kWaiting;
  return absl::StrContains(text, "WAITING") ? JvmState::kParked : JvmState::kRunnable;
}

class DumpParser {
 public:
  DumpParser(std::string_view text, size_t first_line)
      : lines_(absl::StrSplit(text, '\n')), first_line_(first_line) {
    for (std::string_view& line : lines_) line = absl::StripAsciiWhitespace(line);
  }

  StatusOr<ThreadDump> Run() && {
    while (at_ < lines_.size() && !IsThreadHeading(lines_[at_])) ++at_;
    if (at_ == lines_.size()) return DataError("line {}: the dump has no threads", first_line_);
    dump_.lacks_states = IsPlainHeading(lines_[at_]);
    dump_.is_cut = !dump_.lacks_states;
    for (; at_ < lines_.size(); ++at_) {
      const std::string_view line = lines_[at_];
      if (line.starts_with("JNI global ref") || line.starts_with("Found one Java-level deadlock")) {
        dump_.is_cut = false;
        break;
      }
      RETURN_IF_ERROR(line.starts_with('"') || IsPlainHeading(line) ? ReadHeading()
                                                                    : ReadDetail(line));
    }
    FindHolders();
    ReadDeadlocks();
    return std::move(dump_);
  }

 private:
  Status Unexpected(std::string_view what) const {
    return DataError("line {}: expected {}, found '{}'", first_line_ + at_, what,
                     Printable(Head(lines_[at_], 60)));
  }

  Status ReadHeading() {
    constexpr size_t kMostLinesOfName = 8;
    std::string_view heading = lines_[at_];
    is_plain_ = IsPlainHeading(heading);
    size_t last = at_;
    // A name can hold line breaks.
    const size_t limit = std::min(lines_.size(), at_ + kMostLinesOfName);
    while (!is_plain_ && EndOfName(heading) + 1 <= 1 && last + 1 < limit &&
           !lines_[last + 1].starts_with("at ")) {
      ++last;
      heading = {heading.begin(), lines_[last].end()};
    }
    const size_t start = heading.find('"') + 1;
    const size_t end = is_plain_ ? heading.rfind('"') : EndOfName(heading);
    if (end == std::string_view::npos || end < start) return Unexpected("a thread's name and ids");
    at_ = last;
    const std::string_view rest = heading.substr(end + 1);
    const int64_t id = NumberAfter(is_plain_ ? heading : rest, "#");
    // The JVM's own threads have no id in Java, and no stack.
    is_java_thread_ = id != 0;
    is_in_object_wait_ = absl::StrContains(rest, "in Object.wait()");
    if (!is_java_thread_) return OkStatus();
    if (absl::StrContains(rest, "RUNNABLE") || StateInText(rest) != JvmState::kRunnable)
      dump_.lacks_states = false;
    dump_.lacks_virtual_threads |= !is_plain_ && heading.starts_with("\"VirtualThread-un");
    dump_.threads.push_back(
        {id, NumberAfter(rest, " nid="), std::string(heading.substr(start, end - start)),
         rest.starts_with(" virtual"), is_plain_ ? StateInText(rest) : JvmState::kRunnable,
         WordAfter(rest, " cpu=")});
    return OkStatus();
  }

  void ReadLock(std::string_view line, DumpedThread& thread) {
    const std::string_view object = WordAfter(line, "<", ">");
    std::string_view type = WordAfter(line, "(a ", ")");
    if (type.empty() && absl::StrContains(object, '@')) type = object.substr(0, object.find('@'));
    if (type.starts_with("java.lang.Class for ")) type = "java.lang.Class";
    if (const std::string_view name = WordAfter(line, "Class initialization monitor for ");
        !name.empty()) {
      thread.state = JvmState::kInitializing;
      thread.blocker = name;
    } else if (line.starts_with("- waiting ") || line.starts_with("- parking ")) {
      thread.awaited = object;
      thread.blocker = type;
      thread.holder_id = NumberAfter(line, "owner #");
      if (line.starts_with("- waiting on ") && thread.state == JvmState::kParked)
        thread.state = JvmState::kWaiting;
    } else if ((line.starts_with("- locked ") || line.starts_with("- <")) &&
               object != thread.awaited) {
      holders_[object] = thread.carried_id != 0 ? thread.carried_id : thread.id;
    }
  }

  Status ReadDetail(std::string_view line) {
    constexpr std::string_view kIgnored[] = {"Locked ownable synchronizers:", "No compile task",
                                             "Compiling:", "Carrying virtual thread", "..."};
    if (line.empty() ||
        std::ranges::any_of(kIgnored, [&](auto start) { return line.starts_with(start); }))
      return OkStatus();
    // JDK 17 and 21 print no name for JFR's sampling thread.
    if (line.starts_with("os_prio=") || line.starts_with("tid=0x")) {
      is_java_thread_ = false;
      return OkStatus();
    }
    if (!is_java_thread_) return Unexpected("a thread");
    DumpedThread& thread = dump_.threads.back();
    if (absl::ConsumePrefix(&line, "java.lang.Thread.State:")) {
      thread.state = StateInText(line);
      // JDK 8 and 11 say no more than this of a wait for a class.
      if (thread.state == JvmState::kRunnable && is_in_object_wait_)
        thread.state = JvmState::kInitializing;
    } else if (line.starts_with("Mounted virtual thread")) {
      thread.carried_id = NumberAfter(line, "#");
      thread.frames.clear();
    } else if (line.starts_with("- ")) {
      ReadLock(line, thread);
    } else if ((absl::ConsumePrefix(&line, "at ") || is_plain_) && line.ends_with(')') &&
               absl::StrContains(MethodOfFrame(line), '.')) {
      const bool is_native = thread.frames.empty() && line.ends_with("Native Method)");
      if (is_native && thread.state == JvmState::kRunnable) thread.state = JvmState::kInNative;
      thread.frames.push_back(MethodOfFrame(line));
      // The JSON of JDK 21 does not say so.
      thread.is_virtual |= is_plain_ && thread.frames.back() == "java.lang.VirtualThread.run";
      // It has only just been woken.
      if (thread.state == JvmState::kInitializing &&
          thread.frames.front().starts_with("java.lang.Object.wait"))
        thread.state = JvmState::kWaiting;
    } else {
      return Unexpected("a frame, a lock or a thread");
    }
    return OkStatus();
  }

  void FindHolders() {
    constexpr std::string_view kInitializer = ".<clinit>";
    absl::flat_hash_map<std::string_view, int64_t> initializers;
    for (const DumpedThread& thread : dump_.threads) {
      for (std::string_view frame : thread.frames) {
        if (absl::ConsumeSuffix(&frame, kInitializer)) initializers[frame] = thread.id;
      }
    }
    for (DumpedThread& thread : dump_.threads) {
      // One that is in Object.wait waits for a signal, whoever holds the monitor now.
      if (thread.holder_id != 0 || thread.state == JvmState::kWaiting) continue;
      const bool awaits_class = thread.state == JvmState::kInitializing;
      const auto& holders = awaits_class ? initializers : holders_;
      const auto holder = holders.find(awaits_class ? thread.blocker : thread.awaited);
      if (holder != holders.end() && !holder->first.empty() && holder->second != thread.id)
        thread.holder_id = holder->second;
    }
  }

  // Without jstack's -l, only this part says who holds a lock of java.util.concurrent.
  void ReadDeadlocks() {
    absl::flat_hash_map<std::string_view, int64_t> ids;
    absl::flat_hash_map<std::string_view, std::string_view> holder_of;
    for (; at_ + 1 < lines_.size(); ++at_) {
      const std::string_view lock = WordAfter(lines_[at_], "ownable synchronizer ", ",");
      if (!lock.empty()) holder_of[lock] = WordAfter(lines_[at_ + 1], "held by \"", "\"");
    }
    if (holder_of.empty()) return;
    for (const DumpedThread& thread : dump_.threads) {
      // A name that two have tells nothing.
      if (const auto [known, is_new] = ids.try_emplace(thread.name, thread.id); !is_new)
        known->second = 0;
    }
    for (DumpedThread& thread : dump_.threads) {
      const auto holder = holder_of.find(thread.awaited);
      if (holder != holder_of.end() && thread.holder_id == 0)
        thread.holder_id = ids[holder->second];
    }
  }

  std::vector<std::string_view> lines_;
  const size_t first_line_;
  size_t at_ = 0;
  ThreadDump dump_;
  // Of the thread that is being read.
  bool is_plain_ = false;
  bool is_java_thread_ = false;
  bool is_in_object_wait_ = false;
  // By the address of the lock.
  absl::flat_hash_map<std::string_view, int64_t> holders_;
};

}  // namespace

bool IsThreadHeading(std::string_view line) {
  return IsPlainHeading(line) || (line.starts_with('"') && EndOfName(line) + 1 > 1);
}

std::string_view MethodOfFrame(std::string_view frame) {
  frame = frame.substr(0, frame.find('('));
  // A loader and a module can come first. A hidden class has a slash too, before its address.
  for (size_t slash = frame.find('/');
       slash != std::string_view::npos && slash + 1 < frame.size() &&
       !absl::ascii_isdigit(frame[slash + 1]);
       slash = frame.find('/'))
    frame.remove_prefix(slash + 1);
  return frame;
}

StatusOr<ThreadDump> ParseThreadDump(std::string_view text, size_t first_line) {
  return DumpParser(text, first_line).Run();
}

}  // namespace jfrview
