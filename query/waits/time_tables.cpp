#include "query/waits/time_tables.h"

#include <map>

#include <absl/strings/match.h>

#include "base/lists.h"
#include "parser/recording/chunk_loader.h"
#include "query/values/value_format.h"
#include "query/waits/agent_spans.h"
#include "query/waits/dump_spans.h"
#include "query/waits/event_spans.h"
#include "query/waits/source_notes.h"

namespace jfrview {
namespace {

constexpr std::string_view kLockEvents[] = {"jdk.JavaMonitorEnter", "jdk.ThreadPark",
                                            "jdk.JavaMonitorWait"};
constexpr std::string_view kIoEvents[] = {"jdk.SocketRead", "jdk.SocketWrite", "jdk.FileRead",
                                          "jdk.FileWrite", "jdk.FileForce"};

bool Declares(const ThreadData& data, std::string_view type) {
  return std::ranges::any_of(data.window.chunks, [&](size_t index) {
    return absl::StrContains(ReadMetadataBytes(data.recording.chunks[index]).value_or(""), type);
  });
}

Note FewDumpsNote(size_t dumps) {
  return {
      NoteCode::kFewSamples,
      fmt::format("This is from only {} thread dump{}. Each counts for the time up to the next, "
                  "but for a minute at most, and the last for what is left of its file.",
                  dumps, dumps == 1 ? "" : "s")};
}

// Reads from the best source that the window has.
Status ReadAllSpans(const ThreadData& data, const SpanSink& sink) {
  const Window& window = data.window;
  if (std::vector<size_t> chunks = data.ChunksOf(data.samples, window.start, window.end);
      !chunks.empty()) {
    ASSIGN_OR_RETURN(const std::vector<SampledRound> rounds,
                     ReadAgentSpans(data, std::move(chunks), sink));
    AddAll(sink.notes, NotesOnRounds(rounds, {window.start, window.end}));
    return OkStatus();
  }
  ASSIGN_OR_RETURN(const int64_t wall, ReadWallClockSpans(data, sink));
  if (wall != 0) {
    sink.notes.push_back(
        {NoteCode::kSampler, "The times are estimates from the profiler's wall-clock samples."});
    return OkStatus();
  }
  const bool has_jvm_samples = Declares(data, "jdk.NativeMethodSample");
  ASSIGN_OR_RETURN(const int64_t own,
                   has_jvm_samples ? ReadJvmSampleSpans(data, sink) : int64_t{0});
  if (own != 0) {
    std::vector<std::string_view> types = {"jdk.ThreadSleep"};
    AddAll(types, kLockEvents);
    sink.notes.push_back(JvmSamplesNote(true));
    return ReadEndedWaits(data, types, sink);
  }
  ASSIGN_OR_RETURN(const std::vector<int64_t> dumps, ReadDumpSpans(data, sink));
  sink.notes.push_back(dumps.empty() ? NoThreadDataNote() : FewDumpsNote(dumps.size()));
  return OkStatus();
}

// The option `stack`, decided once for each method. It spares most stacks their classification.
class StackFilter {
 public:
  explicit StackFilter(std::string pattern) : pattern_(std::move(pattern)) {}

  bool Admits(const Value& stack) {
    const Items frames = stack.items();
    for (size_t i = 0; i < frames.size() && !pattern_.empty(); ++i) {
      if (frames.code(i) >= by_code_.size()) by_code_.resize(2 * frames.code(i) + 1);
      auto& [method, matches] = by_code_[frames.code(i)];
      if (!method.Is(frames[i])) matches = MatchesMethod(method = frames[i], pattern_);
      if (matches) return true;
    }
    return pattern_.empty();
  }

 private:
  const std::string pattern_;
  std::vector<std::pair<Value, bool>> by_code_;
};

class WaitSums {
 public:
  WaitSums(const ThreadData& data, UsedColumns used, bool is_io)
      : data_(data), is_io_(is_io), places_(data.decoding.own_code), sums_(data, used) {}

  StatusOr<ComputedTable> Run() && {
    constexpr int64_t kBefore = 1'000'000;
    const Window& window = data_.window;
    ComputedTable computed;
    const auto forget = [this] { places_.Forget(); };
    const auto keep = [this](const ThreadSpan& span) { KeepSampled(span); };
    for (const Recording* recording : {&data_.recording, &data_.samples}) FindEnds(*recording);
    ASSIGN_OR_RETURN(
        const std::vector<SampledRound> rounds,
        ReadAgentSpans(
            data_,
            data_.ChunksOf(data_.samples, SaturatingSubtract(window.start, kBefore), window.end),
            {keep, forget, computed.notes}));
    const auto add = [this](const ThreadSpan& span) { AddEnded(span); };
    RETURN_IF_ERROR(
        ReadEndedWaits(data_, is_io_ ? std::span<const std::string_view>(kIoEvents) : kLockEvents,
                       {add, forget, computed.notes}, &hosts_));
    // Beside JFR's exact events, a dump a minute would only blur them.
    if (rounds.empty() && !has_ended_waits_ && !Declares(data_, kLockEvents[0])) {
      ASSIGN_OR_RETURN(const std::vector<int64_t> dumps,
                       ReadDumpSpans(data_, {keep, forget, computed.notes}));
      if (!dumps.empty()) computed.notes.push_back(FewDumpsNote(dumps.size()));
    }
    bool has_estimates = false;
    for (auto& [thread, spans] : sampled_) {
      RETURN_IF_ERROR(data_.budget.Check());
      for (auto& [last_seen, span] : spans) {
        AddSampled(span);
        has_estimates |= span.weight > 1;
      }
    }
    if (has_estimates) AddAll(computed.notes, NotesOnRounds(rounds, {window.start, window.end}));
    computed.table = std::move(sums_).ToTable(true);
    return computed;
  }

 private:
  // The earlier end of a JVM's two streams.
  void FindEnds(const Recording& recording) {
    std::map<int, int64_t> ends;
    for (const ChunkLocation& chunk : recording.chunks)
      ends[chunk.origin.jvm] = std::max(ends[chunk.origin.jvm], chunk.end());
    for (const auto& [jvm, end] : ends) {
      int64_t& known = end_of_data_.try_emplace(jvm, end).first->second;
      known = std::min(known, end);
    }
  }

  bool Counts(const Place& place) const {
    return is_io_ ? place.state == ThreadState::kIo && !place.what.starts_with("native")
                  : place.state == ThreadState::kLock || place.state == ThreadState::kPool;
  }

  static std::pair<int, int64_t> KeyOf(const ThreadSpan& span) {
    return {span.jvm, span.carried_id != 0 ? span.carried_id : span.id};
  }

  // A wait that one round alone has seen may have been too short to count, unless it goes on.
  void KeepSampled(const ThreadSpan& span) {
    const bool has_lasted = span.last_seen > span.since.value_or(span.from);
    const int64_t end = end_of_data_[span.jvm];
    if (span.from < end && span.to >= data_.window.start &&
        (has_lasted || span.continues || span.to >= end) && span.state != JvmState::kRunnable &&
        Counts(places_.Of(span)))
      sampled_[KeyOf(span)].emplace(span.last_seen, span);
  }

  void AddEnded(const ThreadSpan& span) {
    // A round takes a moment, and the two streams have a clock each.
    constexpr int64_t kSlack = 100'000'000;
    has_ended_waits_ = true;
    const Place& place = places_.Of(span);
    if (!is_io_ && !Counts(place)) return;
    if (const auto sampled = sampled_.find(KeyOf(span)); sampled != sampled_.end()) {
      auto& spans = sampled->second;
      spans.erase(spans.lower_bound(SaturatingSubtract(span.from, kSlack)),
                  spans.upper_bound(SaturatingAdd(span.to, kSlack / 10)));
    }
    Count(span, place, span.to < data_.window.end, span.to >= data_.window.end);
  }

  void AddSampled(ThreadSpan& span) {
    if (const auto host = hosts_.find(span.address); host != hosts_.end())
      span.address = host->second;
    const int64_t end = end_of_data_[span.jvm];
    const int64_t last = std::min(end, data_.window.end);
    span.to = std::min(span.to, end);
    // One that never ends counts where the data does.
    const bool is_last = span.to == end ? end <= data_.window.end && end > data_.window.start
                                        : !span.continues && span.to < data_.window.end;
    Count(span, places_.Of(span), is_last, span.to >= last && span.from < last);
  }

  void Count(const ThreadSpan& span, const Place& place, bool ends_here, bool is_waiting) {
    TimeSums::Sums* sums = sums_.Add(span, place);
    if (sums == nullptr) return;
    if (ends_here) sums->waits += span.weight;
    if (is_waiting) sums->waiting += span.weight;
    sums->longest =
        std::max(sums->longest, Distance(span.last_seen, span.since.value_or(span.from)));
  }

  const ThreadData& data_;
  const bool is_io_;
  bool has_ended_waits_ = false;
  Places places_;
  TimeSums sums_;
  std::map<int, int64_t> end_of_data_;
  // By JVM and thread, and then by when they were last seen.
  std::map<std::pair<int, int64_t>, std::multimap<int64_t, ThreadSpan>> sampled_;
  absl::flat_hash_map<Value, Value> hosts_;
};

}  // namespace

StatusOr<ComputedTable> ComputeThreadTime(const ThreadData& data, UsedColumns used) {
  ComputedTable computed;
  if (data.window.chunks.empty()) return computed;
  Places places(data.decoding.own_code, used[static_cast<size_t>(ThreadColumn::kStack)]);
  TimeSums sums(data, used);
  StackFilter filter(data.decoding.stack_pattern);
  const auto add = [&](const ThreadSpan& span) {
    if (span.to > data.window.start && span.from < data.window.end && filter.Admits(span.stack))
      sums.Add(span, places.Of(span));
  };
  const auto forget = [&] { places.Forget(); };
  RETURN_IF_ERROR(ReadAllSpans(data, {add, forget, computed.notes}));
  computed.table = std::move(sums).ToTable(false);
  return computed;
}

StatusOr<ComputedTable> ComputeWaits(const ThreadData& data, UsedColumns used, bool is_io) {
  if (data.window.chunks.empty()) return ComputedTable();
  return WaitSums(data, used, is_io).Run();
}

}  // namespace jfrview
