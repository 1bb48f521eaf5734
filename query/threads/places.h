// Tells from a thread's stack what it is doing, and whether that is work. docs/threads.md gives
// the rules.
#pragma once

#include <string>

#include <absl/container/node_hash_map.h>

#include "query/code/own_code.h"
#include "query/threads/known_methods.h"
#include "query/threads/thread_span.h"
#include "query/values/value_pool.h"

namespace jfrview {

struct Place {
  // With the socket or file of `span`. Null if it waits for nothing, or for work.
  Value WaitingFor(const ThreadSpan& span) const;
  bool has(Traits any) const { return (traits & any) != 0; }
  bool handles_work() const { return has(kInRequest | kInJob | kInFinalizer); }

  // No other of its Places has the same.
  uint64_t number = 0;
  ThreadState state = ThreadState::kRunning;
  std::string what;
  // Of KnownWait.
  std::string_view users;
  // Equal methods of any two places are equal values, whichever writer they are from.
  Value stack;
  Value site;
  Value entry;
  Value call;
  Value path;
  bool has_own_code = false;
  Traits traits = 0;
};

// "127.0.0.1:5432", a file, or nothing. A client's port is left out, as each has another.
std::string EndpointText(const ThreadSpan& span);

class Places {
 public:
  // Borrows `own_code`. Places have no `stack` unless it `keeps_stacks`.
  explicit Places(const OwnCode& own_code, bool keeps_stacks = true)
      : own_code_(own_code), keeps_stacks_(keeps_stacks) {}

  // It lasts until Forget.
  const Place& Of(const ThreadSpan& span);
  // Frees the stacks, but not the methods.
  void Forget() { places_.clear(); }

 private:
  struct Method {
    Value value;
    // In the pool.
    uint32_t code = 0;
    CodeRank rank = CodeRank::kJdk;
    // A hidden method is, and a function of a native library is not.
    bool is_java = true;
    bool is_hidden = false;
    Traits traits = 0;
    const KnownWait* wait = nullptr;
  };
  class Classifier;

  const Method& MethodOf(const Value& value, size_t code);
  const Method& MethodNamed(const Value& value);

  const OwnCode& own_code_;
  const bool keeps_stacks_;
  uint64_t count_ = 0;
  absl::node_hash_map<std::string, Method> methods_;
  // By a frame's code in its stack trace, which is quicker than by name if that is packed.
  std::vector<std::pair<Value, const Method*>> by_code_;
  std::shared_ptr<ValuePool> pool_ = std::make_shared<ValuePool>();
  // By the stack, the state, the blocker, and whether it reads what a client or a user sends.
  absl::node_hash_map<std::tuple<Value, JvmState, Value, bool>, Place> places_;
};

}  // namespace jfrview
