#include "tool/print/timeline.h"

#include <algorithm>
#include <list>

namespace jfrview {
namespace {

constexpr size_t kMomentsInWindow = 1'000'000;
constexpr size_t kMaxOpenContexts = 1000;
constexpr size_t kTextAtOnce = 256 << 10;
constexpr uint64_t kMaxLoadedBytes = 48 << 20;

struct Moment {
  enum class Kind : uint8_t { kContextStart, kContextEnd, kEvent };

  // At one time, contexts start before anything ends.
  bool After(const Moment& other) const {
    return std::pair(time, kind != Kind::kContextStart) >
           std::pair(other.time, other.kind != Kind::kContextStart);
  }

  int64_t time;
  // The key of its thread; 0 if it has none, or takes no context.
  uint64_t thread;
  uint64_t offset;
  uint32_t chunk;
  Kind kind;
};

// A binary heap. The JDK leaves ties in the order in which such a heap gives them up, and
// std::priority_queue would give another.
class MomentHeap {
 public:
  size_t size() const { return items_.size(); }

  void Push(const Moment& moment) {
    items_.push_back(moment);
    for (size_t at = size() - 1; at > 0 && items_[(at - 1) / 2].After(items_[at]);
         at = (at - 1) / 2) {
      std::swap(items_[(at - 1) / 2], items_[at]);
    }
  }

  Moment Pop() {
    const Moment first = std::exchange(items_.front(), items_.back());
    items_.pop_back();
    for (size_t at = 0, child = 1; child < size(); at = child, child = 2 * at + 1) {
      if (child + 1 < size() && items_[child].After(items_[child + 1])) ++child;
      if (!items_[at].After(items_[child])) break;
      std::swap(items_[at], items_[child]);
    }
    return first;
  }

 private:
  std::vector<Moment> items_;
};

bool IsContextual(const Type& type) {
  return std::any_of(type.fields.begin(), type.fields.end(),
                     [](const Field& field) { return field.contextual; });
}

// The window holds only where each event is. Chunks are loaded again to print them, and as their
// events leave it nearly in order, a few at a time are enough.
class Timeline {
 public:
  Timeline(Scan& scan, std::span<const ChunkToPrint> chunks, const PrintStyle& style,
           EventOutput& output)
      : scan_(scan), chunks_(chunks), style_(style), output_(output), unreadable_(chunks.size()) {}

  ~Timeline() {
    while (!loaded_.empty()) UnloadOldest();
  }

  Status Print(const EventFilter& filter) {
    for (uint32_t chunk = 0; chunk < chunks_.size(); ++chunk) {
      scan_.budget().ReportProgress("Printing", chunk, chunks_.size());
      ASSIGN_OR_RETURN(const std::vector<Moment> moments, MomentsOf(chunk, filter));
      for (size_t i = 0; i < moments.size(); ++i) {
        heap_.Push(moments[i]);
        const bool event_is_in =
            i + 1 == moments.size() || moments[i + 1].offset != moments[i].offset;
        while (event_is_in && heap_.size() > kMomentsInWindow) RETURN_IF_ERROR(Pass(heap_.Pop()));
      }
    }
    while (heap_.size() > 0) RETURN_IF_ERROR(Pass(heap_.Pop()));
    return output_.Write(text_);
  }

 private:
  using Place = std::pair<uint32_t, uint64_t>;

  struct Loaded {
    Loaded(uint32_t chunk_number, Budget& budget) : number(chunk_number), buffer(budget) {}

    uint32_t number;
    PageBuffer buffer;
    std::unique_ptr<Chunk> chunk;
    std::unique_ptr<EventPrinter> printer;
  };

  // Null if it cannot be read. Valid until the next call.
  StatusOr<Loaded*> Load(uint32_t number) {
    if (unreadable_[number]) return nullptr;
    if (const auto known = place_of_.find(number); known != place_of_.end()) {
      loaded_.splice(loaded_.begin(), loaded_, known->second);
      return &loaded_.front();
    }
    // Two at least, since the events of neighbours mingle.
    while (loaded_.size() > 1 && loaded_bytes_ > kMaxLoadedBytes) UnloadOldest();
    std::list<Loaded> fresh;
    Loaded& one = fresh.emplace_back(number, scan_.budget());
    ASSIGN_OR_RETURN(one.chunk, scan_.Load(chunks_[number].index, one.buffer));
    unreadable_[number] = one.chunk == nullptr;
    if (one.chunk == nullptr) return nullptr;
    one.printer = EventPrinter::For({*one.chunk, style_, chunks_[number].clock});
    loaded_bytes_ += one.chunk->header().size;
    loaded_.splice(loaded_.begin(), fresh);
    place_of_[number] = loaded_.begin();
    return &one;
  }

  void UnloadOldest() {
    Chunk& chunk = *loaded_.back().chunk;
    scan_.NoteDamage(chunks_[loaded_.back().number].index, std::move(chunk.damage()));
    loaded_bytes_ -= chunk.header().size;
    place_of_.erase(loaded_.back().number);
    loaded_.pop_back();
  }

  StatusOr<std::vector<Moment>> MomentsOf(uint32_t number, const EventFilter& filter) {
    std::vector<Moment> moments;
    ASSIGN_OR_RETURN(Loaded * loaded, Load(number));
    if (loaded == nullptr) return moments;
    Chunk& chunk = *loaded->chunk;
    const std::vector<bool> shown = filter.Select(chunk.metadata());
    std::vector<bool> wanted;
    std::vector<bool> contextual;
    std::vector<const Field*> threads;
    for (const Type& type : chunk.metadata().types()) {
      contextual.push_back(IsContextual(type));
      wanted.push_back(shown[type.index] || contextual.back());
      const Field* thread = type.FindField("eventThread");
      threads.push_back(thread != nullptr && thread->pooled && !thread->array ? thread : nullptr);
    }
    const ChunkHeader& clock = chunks_[number].clock;
    ChunkCursor cursor;
    RETURN_IF_ERROR(VisitEvents(
        chunk, wanted, scan_.window().events, scan_.budget(), cursor,
        [&](const EventReader& event, uint64_t offset) {
          const size_t type = event.type().index;
          const uint64_t thread = threads[type] != nullptr ? event.VarintOf(*threads[type]) : 0;
          const int64_t end = clock.TicksToTime(event.EndTicks());
          if (contextual[type]) {
            context_lines_[{number, offset}] =
                loaded->printer->Context(event.type(), chunk.RecordAt(offset)->payload);
            moments.push_back({clock.TicksToTime(event.StartTicks()), thread, offset, number,
                               Moment::Kind::kContextStart});
            moments.push_back({end, thread, offset, number, Moment::Kind::kContextEnd});
          }
          if (shown[type])
            moments.push_back(
                {end, contextual[type] ? 0 : thread, offset, number, Moment::Kind::kEvent});
        }));
    return moments;
  }

  Status Pass(const Moment& moment) {
    const Place place(moment.chunk, moment.offset);
    if (moment.kind == Moment::Kind::kContextStart) {
      if (moment.thread == 0) return OkStatus();
      contexts_[moment.thread].push_back(place);
      if (contexts_[moment.thread].size() <= kMaxOpenContexts) return OkStatus();
      return DataError(
          "a thread has more than {} contextual events open, which is the limit. --json does not "
          "have this limit",
          kMaxOpenContexts);
    }
    const auto open = contexts_.find(moment.thread);
    if (moment.kind == Moment::Kind::kContextEnd) {
      context_lines_.erase(place);
      if (open != contexts_.end() && std::erase(open->second, place) != 0 && open->second.empty())
        contexts_.erase(open);
      return OkStatus();
    }
    ASSIGN_OR_RETURN(Loaded * loaded, Load(moment.chunk));
    if (loaded == nullptr) return OkStatus();
    std::string context;
    for (size_t i = 0; open != contexts_.end() && i < open->second.size() &&
                       loaded->chunk->Spend(context_lines_[open->second[i]].size());
         ++i)
      context += context_lines_[open->second[i]];
    RETURN_IF_ERROR(
        output_.Format(*loaded->chunk, *loaded->printer, moment.offset, context, text_));
    if (text_.size() < kTextAtOnce) return OkStatus();
    Status written = output_.Write(text_);
    text_.clear();
    return written;
  }

  Scan& scan_;
  std::span<const ChunkToPrint> chunks_;
  const PrintStyle& style_;
  EventOutput& output_;
  std::string text_;
  MomentHeap heap_;
  // The last used first.
  std::list<Loaded> loaded_;
  absl::flat_hash_map<uint32_t, std::list<Loaded>::iterator> place_of_;
  uint64_t loaded_bytes_ = 0;
  std::vector<bool> unreadable_;
  absl::flat_hash_map<Place, std::string> context_lines_;
  // By thread: the contextual events that have started and not ended.
  absl::flat_hash_map<uint64_t, std::vector<Place>> contexts_;
};

}  // namespace

Status PrintTimeline(Scan& scan, std::span<const ChunkToPrint> chunks, const EventFilter& filter,
                     const PrintStyle& style, EventOutput& output) {
  return Timeline(scan, chunks, style, output).Print(filter);
}

}  // namespace jfrview
