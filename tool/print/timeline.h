// The order of plain `jfr print`: by end time across chunks, with a window of a million events.
#pragma once

#include <span>

#include "parser/recording/scan.h"
#include "tool/print/chunk_events.h"

namespace jfrview {

struct ChunkToPrint {
  // In the scan's recording.
  size_t index;
  ChunkHeader clock;
};

// `chunks` are of one JVM.
Status PrintTimeline(Scan& scan, std::span<const ChunkToPrint> chunks, const EventFilter& filter,
                     const PrintStyle& style, EventOutput& output);

}  // namespace jfrview
