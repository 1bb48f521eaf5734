// From a minute of the recording to what the history keeps of it.
#pragma once

#include "parser/recording/source.h"
#include "store/summaries.h"

namespace jfrview {

inline constexpr int64_t kNanosInMinute = 60'000'000'000;

// For the first minute of the clock from `from` on that has data, once that data is complete. It
// sets `jvm.start`, if the recording says when that was.
StatusOr<std::optional<Minute>> SummarizeMinute(const Source& source, int64_t from, Budget& budget,
                                                Subject& jvm);

}  // namespace jfrview
