#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tool/print/event_printer.h"

namespace jfrview {

// Passes on the text of events, with a separator between them. Borrows the separator and what
// `sink` refers to, so a lambda must be a named one.
class EventOutput {
 public:
  EventOutput(TextSink sink, std::string_view separator) : sink_(sink), separator_(separator) {}

  // Appends the event at `offset` to `text`, if it can be shown. Threads may call it at once.
  Status Format(Chunk& chunk, EventPrinter& printer, uint64_t offset, std::string_view context,
                std::string& text) const;

  // `text` is from Format.
  Status Write(std::string_view text);

 private:
  TextSink sink_;
  std::string_view separator_;
  bool first_ = true;
};

}  // namespace jfrview
