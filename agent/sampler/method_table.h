// Turns the JVM's frames into names.
#pragma once

#include <functional>
#include <span>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "agent/jvm/java_calls.h"
#include "agent/sampler/sampled_thread.h"

namespace jfrview {

// A jmethodID can outlive its class. So the JVM is asked about one only right after it has given
// it, and from then on the id is no more than a key.
class MethodTable {
 public:
  // Hears of the class of each new method, and of its name.
  using ClassListener = std::function<void(jclass, const std::string&)>;

  MethodTable(const JavaEnv& env, ClassListener on_class)
      : env_(env), on_class_(std::move(on_class)) {}

  // Equal stacks of one round share their memory.
  std::shared_ptr<const JavaStack> Resolve(std::span<const jvmtiFrameInfo> frames,
                                           bool is_truncated);
  void EndRound() { stacks_of_round_.clear(); }
  // Frees the methods that are in none of these, and forgets all ids.
  void KeepOnly(const absl::flat_hash_set<const JavaStack*>& stacks);

 private:
  JavaMethod Describe(jmethodID id) const;

  const JavaEnv env_;
  const ClassListener on_class_;
  std::vector<std::unique_ptr<const JavaMethod>> methods_;
  absl::flat_hash_map<jmethodID, const JavaMethod*> by_id_;
  absl::flat_hash_map<uint64_t, std::shared_ptr<const JavaStack>> stacks_of_round_;
};

}  // namespace jfrview
