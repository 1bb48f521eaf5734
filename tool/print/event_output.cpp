#include "tool/print/event_output.h"

#include <utility>

namespace jfrview {

Status EventOutput::Format(Chunk& chunk, EventPrinter& printer, uint64_t offset,
                           std::string_view context, std::string& text) const {
  const std::optional<Record> record = chunk.RecordAt(offset);
  const Type* type = record ? chunk.EventTypeOf(*record) : nullptr;
  if (type == nullptr) return DataError("a recording was changed while it was being read");
  const size_t start = text.size();
  text += separator_;
  if (!printer.Print(*type, record->payload, context, text)) text.resize(start);
  return OkStatus();
}

Status EventOutput::Write(std::string_view text) {
  if (text.empty()) return OkStatus();
  return sink_(text.substr(std::exchange(first_, false) ? separator_.size() : 0));
}

}  // namespace jfrview
