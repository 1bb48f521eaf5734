// The spans in the agent's thread samples. A sample holds until the thread's next.
#pragma once

#include "query/waits/thread_data.h"

namespace jfrview {

// A round of the sampler.
struct SampledRound {
  int64_t time = 0;
  int jvm = 1;
  int64_t virtual_threads = 0;
  int64_t sampled_virtual_threads = 0;
};

// For these chunks of `data.samples`. Gives their rounds, in order for each JVM.
StatusOr<std::vector<SampledRound>> ReadAgentSpans(const ThreadData& data,
                                                   std::vector<size_t> chunks,
                                                   const SpanSink& sink);

// What the reader must know of the rounds in the window: that they were few, or saw only some of
// the virtual threads.
Notes NotesOnRounds(std::span<const SampledRound> rounds, TimeSpan window);

}  // namespace jfrview
