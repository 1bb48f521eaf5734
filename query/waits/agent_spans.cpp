#include "query/waits/agent_spans.h"

#include <map>

#include "base/units.h"
#include "query/values/value_format.h"
#include "query/waits/event_fields.h"

namespace jfrview {
namespace {

class AgentSpanReader {
 public:
  AgentSpanReader(const ThreadData& data, const SpanSink& sink) : data_(data), sink_(sink) {}

  Status Read(Chunk& chunk) {
    const ChunkLocation& location = chunk.location();
    Stream& stream = streams_[location.origin.stream];
    if (!Adjoins(stream.end, location.start())) CloseAll(stream);
    stream.end = location.end();
    bool is_first_round = true;
    RETURN_IF_ERROR(ForEachEvent(
        chunk, {kTypes, kPaths}, data_.decoding, data_.budget, [&](const EventFields& event) {
          if (event.kind() == 0) return Add(stream, SpanOf(event, location.origin.jvm));
          if (event.time() > location.start() && std::exchange(is_first_round, false))
            CloseMissing(stream, location.start());
          stream.before = stream.latest;
          stream.latest.platform = event.time();
          if (event[kHasSeenVirtual] != Value::Boolean(false))
            stream.latest.with_virtual = event.time();
          rounds_.push_back({event.time(), location.origin.jvm, event[kVirtualThreads].integer(),
                             event[kSampled].integer()});
        }));
    if (is_first_round) CloseMissing(stream, location.start());
    sink_.end_chunk();
    return OkStatus();
  }

  std::vector<SampledRound> Finish() && {
    for (auto& [number, stream] : streams_) CloseAll(stream);
    return std::move(rounds_);
  }

 private:
  enum Slot : uint8_t {
    kThread,
    kId,
    kVirtual,
    kStack,
    kTruncated,
    kState,
    kStayed,
    kBlocker,
    kHolder,
    kHolderId,
    kCarried,
    kCarriedId,
    kWeight,
    kAddress,
    kPort,
    kInbound,
    kFile,
    kVirtualThreads,
    kSampled,
    kStart,
    kCpuTime,
    kHasSeenVirtual,
    kUnasked
  };
  static constexpr std::string_view kTypes[] = {"jfrview.ThreadSample", "jfrview.ThreadRound"};
  static constexpr std::string_view kPaths[] = {"eventThread",
                                                "eventThread.javaThreadId",
                                                "eventThread.virtual",
                                                "stackTrace",
                                                "stackTrace.truncated",
                                                "state",
                                                "stayed",
                                                "blocker",
                                                "holder",
                                                "holder.javaThreadId",
                                                "carries",
                                                "carries.javaThreadId",
                                                "weight",
                                                "address",
                                                "port",
                                                "inbound",
                                                "path",
                                                "virtualThreads",
                                                "sampledVirtualThreads",
                                                "startTime",
                                                "cpuTime",
                                                "hasSeenVirtual",
                                                "unasked"};

  // The time of a round, and of the last one up to then that looked at virtual threads.
  struct Rounds {
    int64_t platform = INT64_MIN;
    int64_t with_virtual = INT64_MIN;
  };
  struct Stream {
    // By thread.
    std::map<int64_t, ThreadSpan> open;
    int64_t end = 0;
    Rounds latest;
    Rounds before;
  };

  static ThreadSpan SpanOf(const EventFields& event, int jvm) {
    return {.from = event.time(),
            .since = SaturatingSubtract(event[kStart].integer(), event[kStayed].integer()),
            .cpu_time = event[kCpuTime].integer(),
            .jvm = jvm,
            .id = event[kId].integer(),
            .holder_id = event[kHolderId].integer(),
            .carried_id = event[kCarriedId].integer(),
            .thread = event[kThread],
            .holder = event[kHolder],
            .carried = event[kCarried],
            .is_virtual = event[kVirtual].is_true(),
            .weight = std::clamp<int64_t>(event[kWeight].integer(), 1, INT32_MAX),
            .stack = event[kStack],
            .is_truncated = event[kTruncated].is_true(),
            .state = JvmStateNamed(event[kState].text()),
            .blocker = event[kBlocker],
            .address = event[kAddress],
            .port = event[kPort].integer(),
            .is_inbound = event[kInbound].is_true(),
            .file = event[kFile],
            .is_unasked = event[kUnasked].is_true()};
  }

  void Close(ThreadSpan& span, int64_t to, Rounds last, bool continues) const {
    span.to = std::max(to, span.from);
    span.last_seen = std::max(span.is_virtual ? last.with_virtual : last.platform, span.from);
    span.continues = continues;
    sink_.add(span);
  }

  void Add(Stream& stream, ThreadSpan span) {
    // `stayed` is in whole milliseconds.
    constexpr int64_t kRounding = 5'000'000;
    span.cpu_since = stream.before.platform != INT64_MIN
                         ? stream.before.platform
                         : SaturatingSubtract(span.from, 1'000'000'000);
    if (const auto known = stream.open.find(span.id); known != stream.open.end()) {
      Close(known->second, span.from, stream.before,
            span.since < SaturatingSubtract(span.from, kRounding));
      stream.open.erase(known);
    }
    if (span.state != JvmState::kGone) stream.open.emplace(span.id, std::move(span));
  }

  // A chunk's first round has all threads.
  void CloseMissing(Stream& stream, int64_t start) {
    std::erase_if(stream.open, [&](auto& entry) {
      if (entry.second.from >= start) return false;
      ThreadSpan span = entry.second;
      Close(span, start, stream.before, false);
      return true;
    });
  }

  void CloseAll(Stream& stream) {
    for (auto& [id, span] : std::exchange(stream.open, {}))
      Close(span, stream.end, stream.latest, true);
  }

  const ThreadData& data_;
  const SpanSink& sink_;
  std::map<int, Stream> streams_;
  std::vector<SampledRound> rounds_;
};

}  // namespace

StatusOr<std::vector<SampledRound>> ReadAgentSpans(const ThreadData& data,
                                                   std::vector<size_t> chunks,
                                                   const SpanSink& sink) {
  AgentSpanReader reader(data, sink);
  const bool is_in_main_pass = std::ranges::any_of(
      data.recording.chunks,
      [](const ChunkLocation& chunk) { return chunk.header.has_thread_samples(); });
  Notes* notes = is_in_main_pass ? nullptr : &sink.notes;
  RETURN_IF_ERROR(ForEachChunk(
      data.samples, std::move(chunks), data.budget,
      [&](Chunk& chunk) { return reader.Read(chunk); }, notes));
  return std::move(reader).Finish();
}

Notes NotesOnRounds(std::span<const SampledRound> rounds, TimeSpan window) {
  constexpr int64_t kLongGap = 5'000'000'000;
  const SampledRound* last = nullptr;
  const SampledRound* fullest = nullptr;
  int64_t longest = 0;
  for (const SampledRound& round : rounds) {
    if (last != nullptr && last->jvm == round.jvm && last->time < window.second &&
        round.time > window.first)
      longest = std::max(longest, Distance(round.time, last->time));
    if (round.time < window.second && (fullest == nullptr || fullest->time < window.first ||
                                       round.virtual_threads >= fullest->virtual_threads))
      fullest = &round;
    last = &round;
  }
  Notes notes;
  if (longest >= kLongGap && Distance(window.second, window.first) > 1) {
    notes.push_back(
        {NoteCode::kSampler,
         fmt::format("Up to {} passed between two rounds of thread samples. Each thread counts as "
                     "having stayed where it was meanwhile.",
                     FormatDuration(longest))});
  }
  if (fullest != nullptr && fullest->sampled_virtual_threads < fullest->virtual_threads) {
    const auto count = [](int64_t number) { return FormatRoughly(static_cast<double>(number)); };
    notes.push_back(
        {NoteCode::kSampler,
         fmt::format(
             "The figures for virtual threads are estimates, from a sample of {} of {} ({}%).",
             count(fullest->sampled_virtual_threads), count(fullest->virtual_threads),
             FormatRoughly(100.0 * static_cast<double>(fullest->sampled_virtual_threads) /
                           static_cast<double>(fullest->virtual_threads)))});
  }
  // The sampler looks at so many less often than at other threads.
  constexpr int64_t kManyVirtualThreads = 200;
  if (fullest != nullptr && fullest->sampled_virtual_threads > kManyVirtualThreads &&
      Distance(window.second, window.first) > 1) {
    notes.push_back(
        {NoteCode::kSampler,
         "So many virtual threads are sampled only every few seconds, up to 10. Each counts as "
         "having stayed where it was meanwhile, so a short burst can count for too much or be "
         "missed."});
  }
  return notes;
}

}  // namespace jfrview
