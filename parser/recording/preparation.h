#pragma once

#include <string_view>
#include <utility>

namespace jfrview {

// What the agent in a live JVM should do, besides a flush, before its repository is read.
struct Preparation {
  // How far the tool may trouble the agent. Only the first has it do any of the steps below.
  enum class Contact : uint8_t {
    kRefresh,
    // It asks for fresh data only if the data is older than a JVM that is well lets it get.
    kWhenOverdue,
    kNone,
  };

  void Add(const Preparation& more);

  bool pauses() const { return close_chunk || emit_old_objects || inspect || dump_threads; }

  // Some events are written only then.
  bool close_chunk = false;
  bool emit_old_objects = false;
  // For those, by a walk of the heap.
  bool find_roots = false;
  // A search for deadlocks; and both of the above, unless they were done a short while ago.
  bool inspect = false;
  bool dump_threads = false;
  // What it does not record. The first is with the system properties.
  bool read_environment = false;
  bool list_processes = false;
  // A round of the sampler.
  bool sample_threads = false;
  // While the sampler runs, the recording itself is not needed.
  bool only_threads = false;
  // While it does not, a thread dump is.
  bool needs_all_threads = false;
  // Only the store is read. The agent is not told of this.
  bool only_history = false;
  Contact contact = Contact::kRefresh;
};

// With the words for them in the tool's request to the agent.
inline constexpr std::pair<bool Preparation::*, std::string_view> kPreparationSteps[] = {
    {&Preparation::close_chunk, "close-chunk"},   {&Preparation::emit_old_objects, "old-objects"},
    {&Preparation::find_roots, "roots"},          {&Preparation::inspect, "inspect"},
    {&Preparation::dump_threads, "thread-dump"},  {&Preparation::read_environment, "environment"},
    {&Preparation::list_processes, "processes"},  {&Preparation::sample_threads, "sample-threads"},
    {&Preparation::only_threads, "only-threads"}, {&Preparation::needs_all_threads, "all-threads"}};

inline void Preparation::Add(const Preparation& more) {
  for (const auto& [step, word] : kPreparationSteps) this->*step = this->*step || more.*step;
}

}  // namespace jfrview
