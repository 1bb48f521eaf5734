// What the tables about threads are computed from.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/time/time.h>

#include "parser/recording/recording.h"
#include "parser/recording/window.h"
#include "query/decode/decoder.h"
#include "query/threads/thread_span.h"

namespace jfrview {

// One window of one request, all of it borrowed.
struct ThreadData {
  // The chunks of `all` that are of the window's JVMs, and have data from `from` up to `to`.
  std::vector<size_t> ChunksOf(const Recording& all, int64_t from, int64_t to) const;

  const Recording& recording;
  const Window& window;
  // The agent's, whatever the window.
  const Recording& samples;
  const Decoding& decoding;
  // The option `thread`.
  const std::string& thread_pattern;
  // The length of WINDOW_STEP().
  int64_t step;
  const absl::TimeZone& zone;
  Budget& budget;
};

// What a reader of spans tells.
struct SpanSink {
  absl::FunctionRef<void(const ThreadSpan&)> add;
  // No span that follows shares its values with one that came before.
  absl::FunctionRef<void()> end_chunk;
  Notes& notes;
};

}  // namespace jfrview
