// What can be learnt of a JVM without its help.
#pragma once

#include <string>
#include <vector>

#include "base/perf_data.h"
#include "tool/sources/process.h"

namespace jfrview {

struct JvmFacts {
  // Fails if the process cannot be looked into.
  static StatusOr<JvmFacts> Of(const Process& process);

  // Whether a flag such as "+UsePerfData" is given anywhere, even if a later one undoes it.
  bool HasFlag(std::string_view flag) const;

  // The path of libjvm.so as /proc gives it; empty if the process has none.
  std::string library;
  bool is_openj9 = false;
  // The JVM has a file of counters, even if it is deleted or not yet readable.
  bool maps_counters = false;
  PerfCounters counters;
  // From its environment, its command line and the files that those name.
  std::vector<std::string> options;
  // A program that embeds the JVM passes options unseen, and a file of them may be gone.
  bool options_are_complete = false;
  // Either is empty if unknown. The first can be a jar or module.
  std::string main_class;
  std::string version;
  // With the program's arguments, if the JVM's counters tell them.
  std::string command;
};

}  // namespace jfrview
