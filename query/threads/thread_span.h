// One thread at one place for a while, whichever sampler or dump has seen it.
#pragma once

#include <optional>

#include "query/threads/jvm_state.h"
#include "query/values/value.h"

namespace jfrview {

// Times are nanoseconds since 1970. What is not known is null or zero.
struct ThreadSpan {
  int64_t from = 0;
  int64_t to = 0;
  // When it was last seen there, and first, which can be before `from`.
  int64_t last_seen = 0;
  std::optional<int64_t> since;

  // What it has used since `cpu_since`, up to `from`.
  int64_t cpu_time = 0;
  int64_t cpu_since = 0;

  int jvm = 1;
  // Java's ids.
  int64_t id = 0;
  int64_t holder_id = 0;
  int64_t carried_id = 0;
  Value thread;
  Value holder;
  Value carried;
  bool is_virtual = false;
  // How many threads it stands for.
  int64_t weight = 1;

  Value stack;
  bool is_truncated = false;
  JvmState state = JvmState::kRunnable;
  // The class of what it waits for.
  Value blocker;
  Value address;
  int64_t port = 0;
  bool is_inbound = false;
  Value file;
  // The peer has sent the last data on its socket.
  bool is_unasked = false;
  // The thread's next span is of the same wait, or nobody has looked since.
  bool continues = false;
};

}  // namespace jfrview
