// What `follow` prints of a recording as it grows.
#pragma once

#include <map>
#include <optional>

#include "parser/recording/window.h"
#include "tool/commands/arguments.h"
#include "tool/print/chunk_events.h"

namespace jfrview {

// Prints each event once. Borrows the arguments, the budget and what `sink` refers to.
class Follower {
 public:
  Follower(const Arguments& arguments, Budget& budget, TextSink sink)
      : arguments_(arguments), budget_(budget), output_(sink, "") {}

  // `grown` has the chunks that are new or longer since the last call.
  Status Print(Recording grown, const Window& window);

 private:
  Status PrintNewEvents(const ChunkLocation& location, TimeRange range);

  const Arguments& arguments_;
  Budget& budget_;
  EventOutput output_;
  Recording recent_;
  std::map<ChunkHeader::Identity, ChunkCursor> cursors_;
  std::optional<int64_t> end_;
  bool names_checked_ = false;
};

}  // namespace jfrview
