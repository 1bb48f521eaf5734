#include "query/execute.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "query/event_sink.h"
#include "query/partial.h"

namespace jfrview {

StatusOr<Table> Execute(const Plan& plan, Scan& scan) {
  Partial whole(plan);
  const auto decode = [&](Chunk& chunk) -> StatusOr<Scan::Merge> {
    auto partial = std::make_unique<Partial>(plan);
    Decoder decoder(chunk);
    const std::span<const Type> types = chunk.metadata().types();
    std::vector<std::unique_ptr<EventSink>> sinks(types.size());
    for (const Type* type : plan.event_types) {
      if (type->index >= types.size() || type != &types[type->index]) continue;
      sinks[type->index] = std::make_unique<EventSink>(plan, *type, chunk, decoder,
                                                       scan.window().earliest, *partial);
    }
    RETURN_IF_ERROR(chunk.ForEachEvent(scan.budget(), [&](const Type& type, ByteReader payload) {
      if (EventSink* sink = sinks[type.index].get()) sink->Add(payload);
    }));
    for (const std::unique_ptr<EventSink>& sink : sinks) {
      if (sink != nullptr) sink->Flush();
    }
    return [&, partial = std::move(partial)] { return whole.Merge(*partial, scan.budget()); };
  };
  if (!plan.event_types.empty()) RETURN_IF_ERROR(scan.Run(decode));
  return whole.Finish(scan.budget());
}

StatusOr<EventCounts> CountEvents(Scan& scan) {
  EventCounts whole;
  const int64_t earliest = scan.window().earliest;
  RETURN_IF_ERROR(scan.Run([&](Chunk& chunk) -> StatusOr<Scan::Merge> {
    const std::span<const Type> types = chunk.metadata().types();
    std::vector<uint64_t> counts(types.size());
    std::vector<std::optional<EventReader>> readers(types.size());
    const auto in_window = [&](const Type& type, ByteReader payload) {
      std::optional<EventReader>& reader = readers[type.index];
      if (!reader) reader.emplace(chunk, type);
      return reader->Load(payload) && reader->EndTime() >= earliest;
    };
    RETURN_IF_ERROR(chunk.ForEachEvent(scan.budget(), [&](const Type& type, ByteReader payload) {
      if (earliest == INT64_MIN || in_window(type, payload)) ++counts[type.index];
    }));
    return [&whole, types, counts = std::move(counts)] {
      for (const Type& type : types) {
        if (counts[type.index] != 0) whole[type.name] += counts[type.index];
      }
      return OkStatus();
    };
  }));
  return whole;
}

}  // namespace jfrview
