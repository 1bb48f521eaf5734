#include "print/chunk_events.h"

#include <algorithm>

namespace jfrview {

Status VisitEvents(Chunk& chunk, const std::vector<bool>& wanted, int64_t earliest,
                   const Budget& budget, ChunkCursor& cursor,
                   absl::FunctionRef<void(const EventReader& event, uint64_t offset)> visit) {
  std::vector<std::optional<EventReader>> readers(wanted.size());
  const auto take = [&](const Record& record, uint64_t offset, uint64_t /*size*/) {
    const Type* type = chunk.EventTypeOf(record);
    if (type == nullptr && record.type_id > Record::kCheckpoint && !chunk.header().finished)
      cursor.postponed.push_back(offset);
    if (type == nullptr || !wanted[type->index]) return;
    std::optional<EventReader>& reader = readers[type->index];
    if (!reader) {
      reader.emplace(chunk, *type);
      if (const Field* thread = type->FindField("eventThread")) reader->Need(*thread);
    }
    if (reader->Load(record.payload) && reader->EndTime() >= earliest) visit(*reader, offset);
  };
  for (const uint64_t offset : std::exchange(cursor.postponed, {})) {
    if (const std::optional<Record> record = chunk.RecordAt(offset)) take(*record, offset, 0);
  }
  return chunk.ForEachRecord(std::exchange(cursor.offset, chunk.header().size), budget, take);
}

Status EventOutput::Add(Chunk& chunk, EventPrinter& printer, uint64_t offset,
                        std::string_view context) {
  constexpr size_t kPieceSize = 256 << 10;
  const std::optional<Record> record = chunk.RecordAt(offset);
  const Type* type = record ? chunk.EventTypeOf(*record) : nullptr;
  if (type == nullptr) return DataError("a recording was changed while it was being read");
  const size_t start = text_.size();
  if (!first_) text_ += separator_;
  if (printer.Print(*type, record->payload, context, text_)) {
    first_ = false;
  } else {
    text_.resize(start);
  }
  return text_.size() < kPieceSize ? OkStatus() : Flush();
}

Status EventOutput::Flush() {
  Status written = sink_(text_);
  text_.clear();
  return written;
}

Status PrintChunk(const EventPrinter::Setup& setup, const EventSelection& selection,
                  const Budget& budget, ChunkCursor& cursor, EventOutput& output) {
  Chunk& chunk = setup.chunk;
  // Events that end together stay in stored order.
  std::vector<std::pair<int64_t, uint64_t>> events;
  RETURN_IF_ERROR(VisitEvents(chunk, selection.filter.Select(chunk.metadata()), selection.earliest,
                              budget, cursor, [&](const EventReader& event, uint64_t offset) {
                                events.emplace_back(event.EndTicks(), offset);
                              }));
  std::sort(events.begin(), events.end());
  const std::unique_ptr<EventPrinter> printer = EventPrinter::For(setup);
  for (const auto& [end, offset] : events) RETURN_IF_ERROR(output.Add(chunk, *printer, offset));
  return output.Flush();
}

}  // namespace jfrview
