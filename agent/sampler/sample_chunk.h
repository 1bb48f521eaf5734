// The bytes of one chunk of thread samples, which grows by a flush each round as HotSpot's do.
#pragma once

#include <map>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "agent/sampler/descriptor_tracer.h"
#include "agent/sampler/process_facts.h"
#include "agent/sampler/thread_walker.h"
#include "writer/chunk_writer.h"

namespace jfrview {

// A moment on both clocks, in nanoseconds.
struct SampleTime {
  // From Uptime().
  int64_t ticks = 0;
  int64_t wall = 0;
};

// Its first round has all threads, and each later one those that have changed.
class SampleChunk {
 public:
  // `origin` is the Uptime() at which ticks are 0. `number` counts the JVM's chunks.
  SampleChunk(SampleTime start, absl::Duration origin, uint64_t number);

  void Add(const Round& round, int64_t ticks);
  void Add(const ProcessFacts& facts, int64_t ticks);
  void Add(const TracedOpen& open, int64_t ticks);

  struct Flush {
    // To be written in this order, since the header makes the rest visible.
    uint64_t offset;
    std::string bytes;
    std::string header;
  };
  Flush TakeFlush(SampleTime now, bool is_last);

  uint64_t size() const { return size_; }
  // What any chunk would need for the threads of the first round.
  uint64_t first_size() const { return first_size_; }
  SampleTime start() const { return start_; }

 private:
  struct Pool {
    absl::flat_hash_map<uint64_t, uint64_t> key_by_hash;
    // Those that have not been flushed.
    uint64_t new_count = 0;
    std::string new_bytes;
  };

  uint64_t Intern(std::string_view type, uint64_t hash,
                  absl::FunctionRef<void(std::string&)> encode);
  uint64_t KeyOfText(std::string_view type, std::string_view text);
  uint64_t KeyOfClass(const std::string& name);
  uint64_t KeyOf(const ThreadName& thread);
  uint64_t KeyOf(const JavaMethod& method);
  uint64_t KeyOf(const JavaStack* stack);
  void AddEvent(std::string_view type, int64_t ticks, std::string_view fields);
  void Add(const SampledThread& one, int64_t ticks);

  const SampleTime start_;
  const absl::Duration origin_;
  const uint64_t number_;
  // By the name of their type.
  std::map<std::string_view, Pool> pools_;
  std::string pending_;
  uint64_t size_ = 0;
  uint64_t first_size_ = 0;
  uint64_t last_checkpoint_ = 0;
  std::optional<OwnCode> own_code_;
};

}  // namespace jfrview
