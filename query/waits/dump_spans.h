// The spans in jdk.ThreadDump events. A dump holds until the next, but for a minute at most.
#pragma once

#include "query/waits/thread_data.h"

namespace jfrview {

// For the window's chunks. Gives the times of the dumps. One that cannot be parsed gets a note.
StatusOr<std::vector<int64_t>> ReadDumpSpans(const ThreadData& data, const SpanSink& sink);

}  // namespace jfrview
