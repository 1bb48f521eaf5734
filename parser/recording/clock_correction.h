// The one model from ticks to wall time. docs/jfr-format.md describes it.
#pragma once

#include <optional>
#include <span>

#include <absl/time/time.h>

#include "parser/format/chunk_location.h"

namespace jfrview {

// Sets each chunk's `corrected` from the clock readings of its stream. The chunks have their
// origins, and are in the order in which they were written. `now` is set for a running JVM.
void CorrectClocks(std::span<ChunkLocation> chunks, std::optional<absl::Time> now);

}  // namespace jfrview
