// What the sampler knows of a thread. None of it refers to the JVM's memory.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "query/threads/jvm_state.h"

namespace jfrview {

struct JavaMethod {
  // As the JVM spells them.
  std::string class_name;
  std::string name;
  std::string descriptor;
  int modifiers = 0;
  // Of those names.
  uint64_t hash = 0;
  // Each is the first bytecode index of a line, and that line, in order.
  std::vector<std::pair<int, int>> lines;

  bool is_native() const { return (modifiers & 0x100) != 0; }
};

struct JavaStack {
  struct Frame {
    // The MethodTable's.
    const JavaMethod* method;
    int index;
    int line;
  };

  // The top one first.
  std::vector<Frame> frames;
  bool is_truncated = false;
  uint64_t hash = 0;
};

struct ThreadName {
  friend bool operator==(const ThreadName&, const ThreadName&) = default;

  // Java's; 0 stands for no thread.
  int64_t id = 0;
  int os_id = 0;
  bool is_virtual = false;
  std::string name;
};

// The socket or file of a system call.
struct Endpoint {
  friend bool operator==(const Endpoint&, const Endpoint&) = default;

  std::string address;
  int port = 0;
  // The peer has connected to this process.
  bool is_inbound = false;
  std::string path;
  // The peer has sent the last data, so no answer is due.
  bool is_unasked = false;
};

struct SampledThread {
  ThreadName thread;
  // The virtual thread that it carries, whose stack and state are then the ones below.
  ThreadName carried;
  std::shared_ptr<const JavaStack> stack;
  JvmState state = JvmState::kRunnable;
  // The class of the lock or other object that it waits for, or the class being initialised.
  std::string blocker;
  ThreadName holder;
  Endpoint endpoint;
  // By Uptime(): when it was first seen at this place.
  absl::Duration since;
  // Since the round before.
  absl::Duration cpu_time;
  // How many virtual threads it stands for.
  int weight = 1;
  // Since the round before.
  bool has_changed = true;
};

}  // namespace jfrview
