#include "tool/print/chunk_events.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"

namespace jfrview {
namespace {

using EndAndOffset = std::pair<int64_t, uint64_t>;

// Prints slices of a chunk's events in two lanes, by turns, so that one is formatted while the
// other is written. The lanes are the same for any number of threads, and so is the output.
class SlicePrinter {
 public:
  SlicePrinter(const EventPrinter::Setup& setup, std::span<const EndAndOffset> events,
               EventOutput& output)
      : setup_(setup), events_(events), output_(output) {}

  Status Print(int threads) {
    // A second lane must first find the constants for itself.
    constexpr size_t kSlicesWorthALane = 8;
    const size_t slices = (events_.size() + kSliceSize - 1) / kSliceSize;
    const size_t lanes = slices < kSlicesWorthALane ? 1 : lanes_.size();
    const std::unique_ptr<Chunk> twin = lanes > 1 ? setup_.chunk.CloneForThread() : nullptr;
    for (size_t i = 0; i < lanes; ++i) {
      lanes_[i].chunk = i == 0 ? &setup_.chunk : twin.get();
      lanes_[i].printer = EventPrinter::For({*lanes_[i].chunk, setup_.style, setup_.clock});
    }
    InOrder order(slices, lanes);
    RETURN_IF_ERROR(order.Run(std::min<int>(threads, static_cast<int>(lanes)), [&] {
      while (const std::optional<size_t> slice = order.Next()) {
        Lane& lane = lanes_[*slice % lanes];
        lane.slice = events_.subspan(*slice * kSliceSize);
        lane.slice = lane.left = lane.slice.first(std::min(kSliceSize, lane.slice.size()));
        Format(lane);
        order.Finish(*slice, [&] { return Write(lane); });
      }
    }));
    if (twin != nullptr) setup_.chunk.damage().Add(twin->damage());
    setup_.chunk.damage().oversized_events = left_out_;
    return OkStatus();
  }

 private:
  static constexpr size_t kSliceSize = 96;

  struct alignas(64) Lane {
    Chunk* chunk = nullptr;
    std::unique_ptr<EventPrinter> printer;
    std::span<const EndAndOffset> slice;
    std::span<const EndAndOffset> left;
    std::string text;
    Status status;
  };

  // Stops early if the events are huge.
  void Format(Lane& lane) const {
    constexpr size_t kMostText = 2 << 20;
    lane.text.clear();
    for (; !lane.left.empty() && lane.text.size() < kMostText && lane.status.ok();
         lane.left = lane.left.subspan(1))
      lane.status =
          output_.Format(*lane.chunk, *lane.printer, lane.left.front().second, "", lane.text);
  }

  // Once an event has passed a limit, all after it are left out, in either lane.
  Status Write(Lane& lane) {
    if (left_out_ != 0) {
      left_out_ += lane.slice.size();
      return OkStatus();
    }
    for (;; Format(lane)) {
      RETURN_IF_ERROR(lane.status);
      RETURN_IF_ERROR(output_.Write(lane.text));
      if (lane.left.empty()) break;
    }
    left_out_ = lane.chunk->damage().oversized_events;
    return OkStatus();
  }

  std::array<Lane, 2> lanes_;
  const EventPrinter::Setup& setup_;
  std::span<const EndAndOffset> events_;
  EventOutput& output_;
  uint64_t left_out_ = 0;
};

}  // namespace

Status VisitEvents(Chunk& chunk, const std::vector<bool>& wanted, TimeRange range,
                   const Budget& budget, ChunkCursor& cursor,
                   absl::FunctionRef<void(const EventReader& event, uint64_t offset)> visit) {
  std::vector<std::optional<EventReader>> readers(wanted.size());
  const auto take = [&](const Record& record) {
    const Type* type = chunk.EventTypeOf(record);
    if (type == nullptr && record.type_id > Record::kCheckpoint && !chunk.header().finished)
      cursor.postponed.push_back(record.offset);
    if (type == nullptr || !wanted[type->index]) return;
    std::optional<EventReader>& reader = readers[type->index];
    if (!reader) {
      reader.emplace(chunk, *type);
      if (const Field* thread = type->FindField("eventThread")) reader->Need(*thread);
    }
    if (reader->Load(record.payload) && reader->IsIn(range)) visit(*reader, record.offset);
  };
  for (const uint64_t offset : std::exchange(cursor.postponed, {})) {
    if (const std::optional<Record> record = chunk.RecordAt(offset)) take(*record);
  }
  return chunk.ForEachRecord(std::exchange(cursor.offset, chunk.header().size), budget, take);
}

Status PrintChunk(const EventPrinter::Setup& setup, const EventSelection& selection,
                  const Budget& budget, int threads, ChunkCursor& cursor, EventOutput& output) {
  Chunk& chunk = setup.chunk;
  // Events that end together stay in stored order.
  std::vector<EndAndOffset> events;
  RETURN_IF_ERROR(VisitEvents(chunk, selection.filter.Select(chunk.metadata()), selection.range,
                              budget, cursor, [&](const EventReader& event, uint64_t offset) {
                                events.emplace_back(event.EndTicks(), offset);
                              }));
  std::sort(events.begin(), events.end());
  return SlicePrinter(setup, events, output).Print(threads);
}

}  // namespace jfrview
