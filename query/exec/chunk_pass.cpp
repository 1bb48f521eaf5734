#include "query/exec/chunk_pass.h"

#include <array>

#include "query/decode/state_events.h"
#include "query/exec/event_columns.h"

namespace jfrview {
namespace {

// Sorts the events into a batch for each type, and hands each full batch to the sinks of its type.
class ChunkPass {
 public:
  ChunkPass(Chunk& chunk, const Leaves& leaves, ChunkResult& result)
      : chunk_(chunk),
        leaves_(leaves),
        result_(result),
        decoder_(chunk, leaves.decoding),
        routes_(chunk.metadata().types().size()) {
    const auto is_unread = [&](size_t leaf) { return result.is_unread[leaf]; };
    for (const Type& type : chunk.metadata().types()) {
      if (chunk.metadata().FindType(type.id) != &type) continue;
      const auto readers = leaves.by_type.find(&type);
      if (readers == leaves.by_type.end() || std::ranges::none_of(readers->second, is_unread))
        unwanted_.Add(type.id);
    }
    unwanted_.Add(Record::kMetadata);
    unwanted_.Add(Record::kCheckpoint);
  }

  Status Read(uint64_t from, uint64_t to, const Budget& budget) {
    // Events of one type mostly come in runs.
    uint64_t last_id = Record::kMetadata;
    Route* route = nullptr;
    const auto take = [&](const Record& record) __attribute__((always_inline)) {
      if (record.type_id != last_id) {
        last_id = record.type_id;
        route = RouteOf(record.type_id);
      }
      if (route != nullptr && route->columns.batch().Add(record)) [[unlikely]]
        Flush(*route);
    };
    RETURN_IF_ERROR(chunk_.ForEachWanted(from, to, budget, unwanted_, take).status());
    for (const std::unique_ptr<Route>& one : routes_) {
      if (one != nullptr && !one->columns.batch().empty()) Flush(*one);
    }
    return chunk_.bytes().status();
  }

 private:
  struct Reader {
    std::unique_ptr<EventSource> source;
    std::unique_ptr<Sink> sink;
    // It takes events whatever the window.
    bool is_timeless;
  };
  struct Route {
    Route(Chunk& chunk, const Type& type, Decoder& decoder) : columns(chunk, type, decoder) {}

    EventColumns columns;
    std::vector<Reader> readers;
  };

  // It is made at the type's first event, since most types have none. Null if nobody reads it.
  [[gnu::noinline]] Route* RouteOf(uint64_t type_id) {
    const Type* type = chunk_.EventTypeOf({type_id});
    if (type == nullptr) return nullptr;
    std::unique_ptr<Route>& route = routes_[type->index];
    if (route == nullptr) route = Connect(*type);
    return route->readers.empty() ? nullptr : route.get();
  }

  std::unique_ptr<Route> Connect(const Type& type) {
    auto route = std::make_unique<Route>(chunk_, type, decoder_);
    const auto readers = leaves_.by_type.find(&type);
    if (readers == leaves_.by_type.end()) return route;
    for (const size_t leaf : readers->second) {
      if (!result_.is_unread[leaf]) continue;
      const Plan& plan = *leaves_.plans[leaf];
      std::unique_ptr<Partial>& partial = result_.partials[leaf];
      if (partial == nullptr) partial = Partial::For(plan, leaves_.spill);
      auto source = std::make_unique<EventSource>(plan, route->columns);
      if (std::unique_ptr<Sink> sink = partial->Connect(*source)) {
        const bool is_timeless = plan.reads_whole_chunks ||
                                 (plan.reads_state && StateEventOf(type.name) != StateEvent::kNo);
        route->readers.push_back({std::move(source), std::move(sink), is_timeless});
      }
    }
    if (route->readers.empty()) unwanted_.Add(type.id);
    return route;
  }

  [[gnu::noinline]] void Flush(Route& route) {
    const Rows all = route.columns.Decode();
    if (all.empty() || chunk_.is_overspent()) return;
    std::array<uint16_t, kBatchRows> room;
    const Rows inside = std::ranges::all_of(route.readers, &Reader::is_timeless)
                            ? all
                            : InWindow(all, route.columns.batch().times(), room.data());
    if (std::ranges::none_of(route.readers, &Reader::is_timeless)) route.columns.ExpectRows(inside);
    for (const Reader& reader : route.readers) {
      if (const Rows rows = reader.is_timeless ? all : inside; !rows.empty())
        reader.sink->Add(rows);
    }
  }

  Rows InWindow(Rows rows, const int64_t* times, uint16_t* room) {
    const auto takes = [&](int64_t time) {
      return result_.cut.Takes(chunk_.TimeInWindow(time), leaves_.window);
    };
    // No time of the chunk can be outside, and so only a window like this one is the same.
    if (leaves_.window.Contains(chunk_.TimeInWindow(INT64_MIN)) &&
        leaves_.window.Contains(chunk_.TimeInWindow(INT64_MAX)) && takes(INT64_MIN) &&
        takes(INT64_MAX))
      return rows;
    size_t count = 0;
    for (const uint16_t row : rows) {
      if (takes(times[row])) room[count++] = row;
    }
    return {room, count};
  }

  Chunk& chunk_;
  const Leaves& leaves_;
  ChunkResult& result_;
  Decoder decoder_;
  UnwantedIds unwanted_;
  // By type index.
  std::vector<std::unique_ptr<Route>> routes_;
};

}  // namespace

void Leaves::Add(const Plan& plan) {
  for (const Type* type : plan.event_types) by_type[type].push_back(plans.size());
  plans.push_back(&plan);
}

Status ReadRecords(Chunk& chunk, uint64_t from, uint64_t to, const Leaves& leaves,
                   const Budget& budget, ChunkResult& result) {
  return ChunkPass(chunk, leaves, result).Read(from, to, budget);
}

}  // namespace jfrview
