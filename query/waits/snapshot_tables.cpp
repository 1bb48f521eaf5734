#include "query/waits/snapshot_tables.h"

#include <map>

#include "base/clock_time.h"
#include "base/lists.h"
#include "base/units.h"
#include "query/threads/wait_graph.h"
#include "query/values/value_format.h"
#include "query/waits/agent_spans.h"
#include "query/waits/dump_spans.h"
#include "query/waits/event_spans.h"
#include "query/waits/source_notes.h"

namespace jfrview {
namespace {

// A JVM whose data ends so much before another's is gone.
constexpr int64_t kSameMoment = 10'000'000'000;

class Snapshot {
 public:
  explicit Snapshot(const ThreadData& data) : data_(data), places_(data.decoding.own_code) {}

  // From the best source that the window has.
  Status Take() {
    const Window& window = data_.window;
    if (window.chunks.empty()) return OkStatus();
    if (std::vector<size_t> chunks = data_.ChunksOf(data_.samples, window.start, window.end);
        !chunks.empty()) {
      RETURN_IF_ERROR(FromAgent(chunks));
    } else {
      RETURN_IF_ERROR(FromRecording());
    }
    if (spans_.empty()) notes.push_back(NoThreadDataNote());
    PlaceAll();
    return OkStatus();
  }

  // By JVM.
  std::map<int, std::vector<PlacedThread>> threads;
  // By JVM: the moment that they are of.
  std::map<int, int64_t> times;
  Notes notes;

 private:
  // Keeps each thread's last span that `fits`.
  template <typename Read>
  auto Collect(absl::FunctionRef<bool(const ThreadSpan&)> fits, const Read& read) {
    spans_.clear();
    const auto add = [&](const ThreadSpan& span) {
      if (span.from >= data_.window.end || !fits(span)) return;
      ThreadSpan& kept =
          spans_[{span.jvm, span.id, span.id != 0 ? "" : std::string(span.thread.text())}];
      if (kept.thread.is_null() || kept.from <= span.from) kept = span;
    };
    return read(SpanSink{add, [] {}, notes});
  }

  Status FromAgent(const std::vector<size_t>& chunks) {
    std::map<int, size_t> last_of_jvm;
    for (const size_t index : chunks) last_of_jvm[data_.samples.chunks[index].origin.jvm] = index;
    std::vector<size_t> last;
    for (const auto& [jvm, index] : last_of_jvm) {
      last.push_back(index);
      times[jvm] = std::min(data_.window.end, data_.samples.chunks[index].end());
    }
    std::ranges::sort(last);
    ASSIGN_OR_RETURN(
        const std::vector<SampledRound> rounds,
        Collect([&](const ThreadSpan& span) { return span.to >= times[span.jvm]; },
                [&](const SpanSink& sink) { return ReadAgentSpans(data_, last, sink); }));
    for (const SampledRound& round : rounds) {
      if (round.time < data_.window.end) times[round.jvm] = round.time;
    }
    AddAll(notes, NotesOnRounds(rounds, {data_.window.end - 1, data_.window.end}));
    return OkStatus();
  }

  Status FromRecording() {
    constexpr int64_t kLastMoments = 5'000'000'000;
    // The profile settings take one each minute.
    constexpr int64_t kRecentDump = 65'000'000'000;
    const int64_t end = data_.window.end;
    const auto is_recent = [&](const ThreadSpan& span) {
      return span.to >= SaturatingSubtract(end, kLastMoments);
    };
    RETURN_IF_ERROR(Collect(is_recent, [&](const SpanSink& sink) {
                      return ReadWallClockSpans(data_, sink);
                    }).status());
    if (!spans_.empty()) {
      notes.push_back(
          {NoteCode::kSampler, "This is each thread's last wall-clock sample in the window."});
      return OkStatus();
    }
    ASSIGN_OR_RETURN(const std::vector<int64_t> dumps,
                     Collect([](const ThreadSpan&) { return true; },
                             [&](const SpanSink& sink) { return ReadDumpSpans(data_, sink); }));
    for (const auto& [key, span] : spans_) times[span.jvm] = std::max(times[span.jvm], span.from);
    std::erase_if(spans_, [&](const auto& one) { return one.second.from < times[one.second.jvm]; });
    const int64_t dumped = dumps.empty() ? INT64_MIN : std::ranges::max(dumps);
    if (Distance(end, dumped) > kRecentDump) {
      auto of_dump = std::move(spans_);
      RETURN_IF_ERROR(Collect(is_recent, [&](const SpanSink& sink) {
                        return ReadJvmSampleSpans(data_, sink);
                      }).status());
      if (!spans_.empty()) {
        times.clear();
        notes.push_back(JvmSamplesNote(false));
        return OkStatus();
      }
      spans_ = std::move(of_dump);
    }
    if (spans_.empty()) return OkStatus();
    const bool is_old = Distance(end, dumped) > kLastMoments;
    notes.push_back(
        {is_old ? NoteCode::kStale : NoteCode::kSampler,
         fmt::format("This is from the thread dump of {}{}.", FormatClockTime(dumped, data_.zone),
                     is_old ? fmt::format(", {} before the end of the window",
                                          FormatDuration(Distance(end, dumped)))
                            : "")});
    return OkStatus();
  }

  void PlaceAll() {
    int64_t newest = INT64_MIN;
    for (const auto& [key, span] : spans_)
      newest = std::max(newest, times.try_emplace(span.jvm, data_.window.end).first->second);
    for (auto& [key, span] : spans_) {
      const int64_t time = times[span.jvm];
      if (Distance(newest, time) > kSameMoment) continue;
      const Place& place = places_.Of(span);
      PlacedThread one{.place = &place,
                       .pool = PoolValue(span),
                       .waiting_for = place.WaitingFor(span),
                       .is_selected = IsSelected(span, data_)};
      if (span.since && place.state != ThreadState::kRunning)
        one.stayed = std::max<int64_t>(SaturatingSubtract(time, *span.since), 0);
      one.span = std::move(span);
      threads[one.span.jvm].push_back(std::move(one));
    }
  }

  const ThreadData& data_;
  Places places_;
  // By JVM and id, or by name where a profiler gives no id.
  std::map<std::tuple<int, int64_t, std::string>, ThreadSpan> spans_;
};

void AddSnapshotRow(std::vector<Value> row, int64_t time, int64_t threads, Table& table) {
  table.rows.push_back(std::move(row));
  table.activity.push_back({time, threads});
  table.shown = table.rows.size();
  table.newest = std::max(table.newest, std::optional(time));
}

Value IntegerOrNull(std::optional<int64_t> number) {
  return number ? Value::Integer(*number) : Value();
}

// Its name, count, state, time there, path and call.
std::array<Value, 6> ValuesOf(const ThreadGroup& group) {
  const PlacedThread* first = group.first;
  if (first == nullptr) return {Value(), Value::Integer(0)};
  const Value& thread = first->span.carried_id != 0 ? first->span.carried : first->span.thread;
  return {group.count == 1 ? Value::TextOrNull(thread.text()) : first->pool,
          Value::Integer(group.count),
          Value::Text(NameOf(first->place->state)),
          IntegerOrNull(first->stayed),
          first->place->path,
          first->place->call};
}

}  // namespace

StatusOr<ComputedTable> ComputeThreads(const ThreadData& data) {
  Snapshot snapshot(data);
  RETURN_IF_ERROR(snapshot.Take());
  ComputedTable computed{.notes = std::move(snapshot.notes)};
  for (const auto& [jvm, threads] : snapshot.threads) {
    for (const PlacedThread& one : threads) {
      if (!one.is_selected) continue;
      const ThreadSpan& span = one.span;
      std::vector<Value> row =
          CommonValues(span, *one.place, snapshot.times[jvm], UsedColumns().set());
      row.insert(row.end(), {IntegerOrNull(one.stayed), span.holder, span.carried,
                             Value::Boolean(span.is_virtual), Value::Integer(span.weight)});
      AddSnapshotRow(std::move(row), snapshot.times[jvm], 1, computed.table);
    }
  }
  return computed;
}

StatusOr<ComputedTable> ComputeBlockers(const ThreadData& data) {
  Snapshot snapshot(data);
  RETURN_IF_ERROR(snapshot.Take());
  ComputedTable computed{.notes = std::move(snapshot.notes)};
  for (const auto& [jvm, threads] : snapshot.threads) {
    RETURN_IF_ERROR(data.budget.Check());
    for (const Blocking& row : FindBlockings(threads)) {
      const auto [holder, holders, holder_state, holder_stayed, holder_path, holder_call] =
          ValuesOf(row.holders);
      const auto [waiter, waiters, state, longest, path, call] = ValuesOf(row.waiters);
      AddSnapshotRow(
          {Value::Integer(jvm), Value::Integer(row.depth),
           row.remote.empty() ? holder : Value::Text(row.remote), holders, holder_state,
           holder_stayed, holder_path, holder_call, row.resource, Value::Boolean(row.is_certain),
           Value::Boolean(row.is_in_cycle), waiter, waiters, state, path, call, longest},
          snapshot.times[jvm], row.waiters.count, computed.table);
    }
  }
  if (computed.table.rows.empty() && !snapshot.threads.empty())
    computed.notes.insert(computed.notes.begin(),
                          {NoteCode::kNoEvents, "No thread is held up at the end of the window."});
  return computed;
}

}  // namespace jfrview
