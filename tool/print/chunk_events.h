// The events of one chunk that are to be printed.
#pragma once

#include <vector>

#include "parser/format/chunk.h"
#include "parser/format/event_reader.h"
#include "parser/recording/window.h"
#include "query/decode/event_filter.h"
#include "tool/print/event_output.h"
#include "tool/print/event_printer.h"

namespace jfrview {

struct EventSelection {
  EventFilter filter;
  TimeRange range;
};

// How far a chunk, which may still grow, has been gone through.
struct ChunkCursor {
  uint64_t offset = ChunkHeader::kSize;
  // Events whose types were not declared yet.
  std::vector<uint64_t> postponed;
};

// For both, the chunk is all in memory, and `cursor` moves to its end.

// Visits each event from `cursor` on whose type is `wanted`, by index, and which is in `range`.
// The reader has its times and its thread.
Status VisitEvents(Chunk& chunk, const std::vector<bool>& wanted, TimeRange range,
                   const Budget& budget, ChunkCursor& cursor,
                   absl::FunctionRef<void(const EventReader& event, uint64_t offset)> visit);

// Prints the events from `cursor` on, in the order of their end.
Status PrintChunk(const EventPrinter::Setup& setup, const EventSelection& selection,
                  const Budget& budget, int threads, ChunkCursor& cursor, EventOutput& output);

}  // namespace jfrview
