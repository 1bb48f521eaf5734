// One round of the sampler: finds the threads that have run since the last, and looks at those.
// A thread whose CPU time has not moved is where it was.
#pragma once

#include <map>
#include <optional>

#include <absl/container/flat_hash_map.h>

#include "agent/sampler/method_table.h"
#include "agent/sampler/own_code_guess.h"
#include "agent/sampler/stack_reader.h"
#include "agent/sampler/thread_internals.h"
#include "agent/sampler/virtual_threads.h"

namespace jfrview {

struct Round {
  // By Uptime().
  absl::Duration time;
  // All that are known, and those that have gone since the last round. They last until the next.
  std::vector<const SampledThread*> threads;
  int64_t platform_threads = 0;
  // As of the last look at them.
  int64_t virtual_threads = 0;
  int64_t sampled_virtual_threads = 0;
  // Otherwise they are as an earlier round found them.
  bool has_seen_virtual = false;
  OwnCode own_code;
};

// It runs no Java code and takes no heap. Only the sampler's thread uses it.
class ThreadWalker {
 public:
  // Borrows `hotspot`.
  ThreadWalker(JavaVM* vm, const JavaEnv& env, const HotSpot& hotspot, const ThreadFields& fields,
               int depth, std::optional<OwnCode> app);

  // Empty if the round was given up.
  std::optional<Round> Walk(bool with_virtual_threads);
  absl::Duration TakePause() { return stacks_.TakePause(); }
  // They tell which side has opened a connection.
  void SetListeningPorts(std::vector<int> ports) { listening_ports_ = std::move(ports); }
  // Frees what no thread's stack needs.
  void Compact();

 private:
  struct Tracked : SampledThread {
    ThreadInternals::Identity identity;
    // Its total at the start of the round in which its stack was read.
    std::optional<absl::Duration> cpu_total;
    ThreadInternals::Address monitor = 0;
    // It is parked on a lock or a task that has an owner.
    bool has_owner = false;
    // It has stood still since the last round, and that has been looked into.
    bool is_examined = false;
    bool is_listed = false;
  };
  struct Visit {
    Tracked* tracked;
    jthread thread;
    std::optional<absl::Duration> cpu_total;
    // The thread whose stack is wanted: itself, or the one that it carries.
    jthread subject;
  };

  Tracked& Track(jthread thread);
  bool WalkPlatformThreads(const std::vector<jthread>& threads);
  bool WalkVirtualThreads(const std::vector<jthread>& platform_threads);
  bool Walk(std::vector<Visit> visits, bool are_virtual);
  void Update(const Visit& visit, jint state, std::span<const jvmtiFrameInfo> frames);
  void FindBlocker(Tracked& tracked, jthread thread);
  jthread OwnerOfBlocker(jthread thread) const;
  void UpdateOwner(Tracked& tracked, jthread thread);
  // It has stood still, or it computes.
  bool MayHaveKeptLocks(const ThreadName& thread) const;
  void FindMonitorOwners();
  void FindInitializers();
  ThreadName NameOf(jthread thread) const;
  static void SetHolder(Tracked& tracked, const ThreadName& holder);

  const JavaEnv env_;
  const ThreadFields fields_;
  const ThreadInternals internals_;
  const bool has_exact_cpu_times_;
  OwnCodeGuess own_code_;
  MethodTable methods_;
  StackReader stacks_;
  VirtualThreads virtual_threads_;
  // By Java's id.
  std::map<int64_t, Tracked> tracked_;
  int64_t own_id_ = 0;
  int64_t virtual_total_ = 0;
  int64_t virtual_sampled_ = 0;
  // Of the round in progress.
  absl::Duration now_;
  std::vector<int> listening_ports_;
  bool may_open_files_ = true;
  bool was_given_up_ = false;
};

}  // namespace jfrview
