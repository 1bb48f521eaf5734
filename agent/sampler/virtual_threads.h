// Finds virtual threads, which JVMTI does not list. It walks the JDK's own sets of them field by
// field, so it takes no heap and runs no Java code.
#pragma once

#include <vector>

#include "agent/sampler/thread_fields.h"

namespace jfrview {

class VirtualThreads {
 public:
  struct Sample {
    struct Member {
      jthread thread;
      // How many it stands for.
      int weight;
    };

    std::vector<Member> members;
    int64_t total = 0;
  };

  // Call it while the heap has room, since it may load two classes.
  VirtualThreads(const JavaEnv& env, const ThreadFields& fields);

  bool AreInUse();
  bool IsVirtual(jthread thread) const;
  // Null if it carries none.
  jthread CarriedBy(jthread carrier);
  // At most about a thousand, chosen by their ids, so the next sample has mostly the same ones.
  // Those that wait for a lock are drawn apart, so that a few among many are not missed.
  Sample Draw(const std::vector<jthread>& platform_threads);

 private:
  class Search;
  class Stratum;

  const JavaEnv env_;
  const ThreadFields fields_;
  // Global references.
  jclass virtual_thread_ = nullptr;
  jclass containers_ = nullptr;
  jfieldID continuation_ = nullptr;
  bool are_in_use_ = false;
};

}  // namespace jfrview
