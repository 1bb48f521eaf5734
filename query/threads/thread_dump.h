// Reading the text of thread dumps: HotSpot's, as jstack prints it, and the plain form of
// Thread.dump_to_file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "query/threads/jvm_state.h"

namespace jfrview {

// Its views are into the dump's text.
struct DumpedThread {
  int64_t id = 0;
  int64_t os_id = 0;
  std::string name;
  bool is_virtual = false;
  JvmState state = JvmState::kRunnable;
  // As it is written, such as "12.50ms".
  std::string_view cpu_time;
  // As in "java.lang.Thread.run", the top one first.
  std::vector<std::string_view> frames;
  // The address and class of what it waits for.
  std::string_view awaited;
  std::string_view blocker;
  // The id of the thread that holds that.
  int64_t holder_id = 0;
  // Its frames are then those of this virtual thread.
  int64_t carried_id = 0;
};

struct ThreadDump {
  std::vector<DumpedThread> threads;
  // HotSpot's last line is missing.
  bool is_cut = false;
  // As in the files of Thread.dump_to_file before JDK 25.
  bool lacks_states = false;
  // The JVM uses some, which jstack does not list.
  bool lacks_virtual_threads = false;
};

// A DataError starts with the number of the line, counted from `first_line`.
StatusOr<ThreadDump> ParseThreadDump(std::string_view text, size_t first_line = 1);

// Whether the line starts a thread in either form.
bool IsThreadHeading(std::string_view line);

// "java.lang.Thread.run" for "java.base/java.lang.Thread.run(Thread.java:840)".
std::string_view MethodOfFrame(std::string_view frame);

}  // namespace jfrview
