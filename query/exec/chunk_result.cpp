#include "query/exec/chunk_result.h"

#include <algorithm>
#include <array>
#include <optional>

#include "query/decode/state_events.h"
#include "query/exec/event_sink.h"

namespace jfrview {

// Hands each event of a chunk to the sinks of its type.
class ChunkPass {
 public:
  ChunkPass(Chunk& chunk, const Leaves& leaves, const Window& window, ChunkResult& result)
      : chunk_(chunk),
        leaves_(leaves),
        range_(window.events),
        result_(result),
        decoder_(chunk, leaves.decoding),
        routes_(chunk.metadata().types().size()) {
    for (const Type& type : chunk.metadata().types()) {
      if (chunk.metadata().FindType(type.id) == &type && !leaves.by_type.contains(&type))
        unwanted_.Add(type.id);
    }
  }

  Status ReadFrom(uint64_t offset, const Budget& budget) {
    RETURN_IF_ERROR(
        chunk_.ForEachBatch(offset, budget, unwanted_, [this](std::span<const Record> records) {
          if (trace_type_ != nullptr) PrefetchTraces(records);
          for (const Record& record : records) Feed(record);
        }));
    for (const Route& route : routes_) {
      for (const std::unique_ptr<EventSink>& sink : route.sinks) sink->Flush();
    }
    return OkStatus();
  }

 private:
  struct Route {
    // Made at the type's first event, since most types have none.
    std::unique_ptr<EventReader> event;
    std::vector<std::unique_ptr<EventSink>> sinks;
    // So many of them, from the first on, take events whatever the window.
    size_t timeless = 0;
    // Set if each event's stack trace will be looked up.
    const Field* trace = nullptr;
  };

  // Nearly every sample has a stack trace of its own, somewhere among thousands. Fetching a batch
  // at once overlaps the cache misses, which otherwise take a quarter of the time.
  void PrefetchTraces(std::span<const Record> records) {
    std::array<uint64_t, Chunk::kBatchSize> keys;
    size_t count = 0;
    for (const Record& record : records) {
      const Type* type = chunk_.EventTypeOf(record);
      const Field* trace = type != nullptr ? routes_[type->index].trace : nullptr;
      if (trace != nullptr) keys[count++] = GuessVarintOf(*trace, record.payload);
    }
    chunk_.pools().Prefetch(*trace_type_, std::span(keys).first(count));
  }

  [[gnu::always_inline]] void Feed(const Record& record) {
    const Type* type = chunk_.EventTypeOf(record);
    if (type == nullptr) return;
    Route& route = routes_[type->index];
    if (route.event == nullptr) Connect(*type, route);
    if (route.sinks.empty() || chunk_.is_overspent() || !route.event->Load(record.payload)) return;
    const int64_t time = route.event->EndTime();
    size_t takers = route.sinks.size();
    if (takers > route.timeless && !result_.cut_.Takes(chunk_.TimeInWindow(time), range_))
      takers = route.timeless;
    for (size_t i = 0; i < takers; ++i) route.sinks[i]->Add(time);
  }

  [[gnu::noinline]] void Connect(const Type& type, Route& route) {
    route.event = std::make_unique<EventReader>(chunk_, type);
    const auto readers = leaves_.by_type.find(&type);
    if (readers == leaves_.by_type.end()) return;
    for (const size_t leaf : readers->second) {
      const Plan& plan = *leaves_.plans[leaf];
      std::unique_ptr<Partial>& partial = result_.partials_[leaf];
      if (partial == nullptr) partial = std::make_unique<Partial>(plan);
      route.sinks.push_back(std::make_unique<EventSink>(plan, *route.event, decoder_, *partial));
      if (const Field* trace = route.sinks.back()->grouping_trace()) {
        route.trace = trace;
        trace_type_ = trace->type;
      }
      if (plan.reads_state && StateEventOf(type.name) != StateEvent::kNo)
        std::swap(route.sinks[route.timeless++], route.sinks.back());
    }
  }

  Chunk& chunk_;
  const Leaves& leaves_;
  const TimeRange range_;
  ChunkResult& result_;
  Decoder decoder_;
  UnwantedIds unwanted_;
  const Type* trace_type_ = nullptr;
  // By type index.
  std::vector<Route> routes_;
};

void Leaves::Add(const Plan& plan) {
  for (const Type* type : plan.event_types) by_type[type].push_back(plans.size());
  plans.push_back(&plan);
}

bool ChunkResult::IsStartOf(Chunk& chunk, const Window& window) const {
  if (metadata_ != chunk.metadata().fingerprint() || read_to_ > chunk.header().size ||
      !cut_.IsSameFor(window.events))
    return false;
  const CorrectedClock* clock = chunk.location().corrected.get();
  if (clock != clock_.get() && (clock == nullptr || clock_ == nullptr || *clock != *clock_))
    return false;
  if (is_final_) return IsAllOf(chunk) && modified_ == chunk.bytes().file()->LastModified();
  // An event can reach the file a flush before its constants do.
  return std::none_of(missed_constants_.begin(), missed_constants_.end(), [&](const auto& name) {
    return chunk.pools().FindHead(chunk.metadata().types()[name.first], name.second).ok();
  });
}

Status ChunkResult::ReadOn(Chunk& chunk, const Leaves& leaves, const Window& window,
                           const Budget& budget) {
  metadata_ = chunk.metadata().fingerprint();
  modified_ = chunk.bytes().file()->LastModified();
  is_final_ = chunk.header().finished;
  clock_ = chunk.location().corrected;
  partials_.resize(leaves.plans.size());
  RETURN_IF_ERROR(ChunkPass(chunk, leaves, window, *this)
                      .ReadFrom(std::exchange(read_to_, chunk.header().size), budget));

  damage_.Add(chunk.damage());
  chunk.damage() = damage_;
  missed_constants_.insert(chunk.pools().missed().begin(), chunk.pools().missed().end());
  // One reading of it all would have spent no more than these together.
  spent_ += chunk.spent();
  can_be_kept_ = spent_ <= Chunk::kAllowancePerByte * read_to_ && !chunk.has_looked_elsewhere() &&
                 (is_final_ || damage_.losses.empty());
  return OkStatus();
}

void ChunkResult::Shrink() {
  if (!is_final_) return;
  missed_constants_ = {};
  for (const std::unique_ptr<Partial>& partial : partials_) {
    if (partial != nullptr) partial->Shrink();
  }
}

size_t ChunkResult::MemoryUsed(size_t enough) const {
  size_t size = sizeof *this + partials_.size() * sizeof(void*) +
                missed_constants_.capacity() * (sizeof(ConstantPools::Name) + 1);
  for (const std::unique_ptr<Partial>& partial : partials_) {
    if (partial != nullptr && size <= enough) size += partial->MemoryUsed(enough - size);
  }
  return size;
}

}  // namespace jfrview
