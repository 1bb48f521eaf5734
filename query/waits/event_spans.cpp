#include "query/waits/event_spans.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>

#include "base/quantity.h"
#include "query/waits/event_fields.h"

namespace jfrview {
namespace {

enum EventSlot : uint8_t {
  kThreadSlot,
  kIdSlot,
  kVirtualSlot,
  kStackSlot,
  kTruncatedSlot,
  kAmountSlot,
  kStateSlot,
  kClassSlot,
  kHostSlot,
  kAddressSlot,
  kPortSlot,
  kFileSlot
};
constexpr std::string_view kEventPaths[] = {"sampledThread|eventThread",
                                            "sampledThread.javaThreadId|eventThread.javaThreadId",
                                            "sampledThread.virtual|eventThread.virtual",
                                            "stackTrace",
                                            "stackTrace.truncated",
                                            "samples|weight|duration",
                                            "state",
                                            "monitorClass|parkedClass",
                                            "host",
                                            "address",
                                            "port",
                                            "path"};

ThreadSpan SpanOfEvent(const EventFields& event, const Chunk& chunk, JvmState state) {
  return {.from = event.time(),
          .last_seen = event.time(),
          .jvm = chunk.origin().jvm,
          .id = event[kIdSlot].integer(),
          .thread = event[kThreadSlot],
          .is_virtual = event[kVirtualSlot].is_true(),
          .stack = event[kStackSlot],
          .is_truncated = event[kTruncatedSlot].is_true(),
          .state = state};
}

void AddSample(ThreadSpan span, int64_t length, const Chunk& chunk, const SpanSink& sink) {
  // Past its chunk, it would be in no window that lacks the chunk.
  span.to = std::min(SaturatingAdd(span.from, length), chunk.location().end());
  sink.add(span);
}

JvmState StateOfWait(std::string_view type) {
  if (type.ends_with("Enter")) return JvmState::kBlocked;
  if (type.ends_with("Wait")) return JvmState::kWaiting;
  if (type.ends_with("Sleep")) return JvmState::kSleeping;
  return type.ends_with("Park") ? JvmState::kParked : JvmState::kWaitingInNative;
}

// No writer says truly how often it samples a thread, since each takes only some in a round. So it
// is the mean time between a thread's samples, less the times in which the thread was not sampled.
int64_t MeanInterval(std::vector<std::tuple<size_t, int64_t, int64_t>> samples) {
  constexpr int64_t kAbsence = 10;
  std::ranges::sort(samples);
  std::vector<int64_t> gaps;
  for (size_t i = 1; i < samples.size(); ++i) {
    const auto [thread, time, weight] = samples[i - 1];
    if (std::get<0>(samples[i]) == thread)
      gaps.push_back(Distance(std::get<1>(samples[i]), time) / weight);
  }
  if (gaps.empty()) return 0;
  std::ranges::sort(gaps);
  gaps.erase(std::ranges::upper_bound(gaps, SaturatingMultiply(gaps[gaps.size() / 2], kAbsence)),
             gaps.end());
  int64_t sum = 0;
  for (const int64_t gap : gaps) sum = SaturatingAdd(sum, gap);
  return sum / std::ssize(gaps);
}

// By the place of the type in `types`. Zero where the chunk does not say.
StatusOr<std::vector<int64_t>> PeriodsOf(Chunk& chunk, std::span<const std::string_view> types,
                                         const ThreadData& data) {
  constexpr std::string_view kSettings[] = {"jdk.ActiveSetting"};
  constexpr std::string_view kFields[] = {"name", "id.name", "value"};
  std::vector<int64_t> periods(types.size());
  RETURN_IF_ERROR(ForEachEvent(
      chunk, {kSettings, kFields}, data.decoding, data.budget, [&](const EventFields& event) {
        if (event[0].text() != "period") return;
        const auto type = std::ranges::find(types, event[1].text());
        const StatusOr<absl::Duration> period =
            ParseTimespan(absl::StrReplaceAll(event[2].text(), {{" ", ""}}));
        if (type != types.end() && period.ok() && *period > absl::ZeroDuration())
          periods[type - types.begin()] = absl::ToInt64Nanoseconds(*period);
      }));
  return periods;
}

}  // namespace

Status ReadEndedWaits(const ThreadData& data, std::span<const std::string_view> types,
                      const SpanSink& sink, absl::flat_hash_map<Value, Value>* hosts) {
  // The last sample before the window may be of a wait that ended just then.
  constexpr int64_t kBefore = 5'000'000'000;
  const int64_t from =
      SaturatingSubtract(data.window.start, data.samples.chunks.empty() ? 0 : kBefore);
  return ForEachChunk(
      data.recording, data.ChunksOf(data.recording, from, INT64_MAX), data.budget,
      [&](Chunk& chunk) {
        const Status status = ForEachEvent(
            chunk, {types, kEventPaths}, data.decoding, data.budget, [&](const EventFields& event) {
              const int64_t start = SaturatingSubtract(
                  event.time(), std::max<int64_t>(event[kAmountSlot].integer(), 0));
              if (event.time() < from || start > data.window.end) return;
              ThreadSpan span = SpanOfEvent(event, chunk, StateOfWait(types[event.kind()]));
              span.to = span.from;
              span.since = span.from = start;
              span.blocker = event[kClassSlot];
              span.file = event[kFileSlot];
              if (const Value& port = event[kPortSlot]; !port.is_null()) {
                const Value& host = event[kHostSlot];
                span.port = port.integer();
                span.address = host.text().empty() ? event[kAddressSlot] : host;
                if (hosts != nullptr && !host.text().empty())
                  hosts->try_emplace(event[kAddressSlot], host);
              }
              sink.add(span);
            });
        sink.end_chunk();
        return status;
      });
}

StatusOr<int64_t> ReadWallClockSpans(const ThreadData& data, const SpanSink& sink) {
  // Before version 3, async-profiler wrote them under the last name.
  static constexpr std::string_view kTypes[] = {"profiler.WallClockSample", "datadog.MethodSample",
                                                "jdk.ExecutionSample"};
  int64_t count = 0;
  RETURN_IF_ERROR(
      ForEachChunk(data.recording, data.window.chunks, data.budget, [&](Chunk& chunk) -> Status {
        if (chunk.metadata().FindType("jdk.NativeMethodSample") != nullptr &&
            chunk.metadata().FindType("jdk.GarbageCollection") != nullptr)
          return OkStatus();
        const auto weight_of = [](const EventFields& event) {
          return std::max<int64_t>(event[kAmountSlot].integer(), 1);
        };
        std::vector<std::tuple<size_t, int64_t, int64_t>> samples[std::size(kTypes)];
        bool any_sleeps = false;
        RETURN_IF_ERROR(
            ForEachEvent(chunk, {kTypes, kEventPaths}, data.decoding, data.budget,
                         [&](const EventFields& event) {
                           samples[event.kind()].emplace_back(event[kThreadSlot].Hash(),
                                                              event.time(), weight_of(event));
                           any_sleeps = any_sleeps || event[kStateSlot].text() == "STATE_SLEEPING";
                         }));
        const auto kind = static_cast<size_t>(
            std::ranges::find_if(samples, [](const auto& some) { return !some.empty(); }) -
            samples);
        if (kind == std::size(kTypes) || (kind + 1 == std::size(kTypes) && !any_sleeps))
          return OkStatus();
        count += std::ssize(samples[kind]);
        const int64_t interval =
            std::max<int64_t>(MeanInterval(std::move(samples[kind])), 1'000'000);
        const Status status = ForEachEvent(
            chunk, {std::span(kTypes).subspan(kind, 1), kEventPaths}, data.decoding, data.budget,
            [&](const EventFields& event) {
              const Value& name = event[kStateSlot];
              const bool runs =
                  kind == 1 ? name.text() == "RUNNABLE" : name.text() != "STATE_SLEEPING";
              const JvmState waits =
                  name.text() == "CONTENDED" ? JvmState::kBlocked : JvmState::kWaitingInNative;
              AddSample(SpanOfEvent(event, chunk, runs ? JvmState::kRunnable : waits),
                        SaturatingMultiply(interval, weight_of(event)), chunk, sink);
            });
        sink.end_chunk();
        return status;
      }));
  return count;
}

StatusOr<int64_t> ReadJvmSampleSpans(const ThreadData& data, const SpanSink& sink) {
  static constexpr std::string_view kTypes[] = {"jdk.ExecutionSample", "jdk.NativeMethodSample"};
  int64_t count = 0;
  RETURN_IF_ERROR(
      ForEachChunk(data.recording, data.window.chunks, data.budget, [&](Chunk& chunk) -> Status {
        ASSIGN_OR_RETURN(const std::vector<int64_t> periods, PeriodsOf(chunk, kTypes, data));
        // The JVM samples one native thread in each period, and takes them in turn. So a sample
        // stands for as many periods as its turn has samples.
        std::vector<ThreadSpan> turn;
        absl::flat_hash_set<Value> threads;
        const auto end_turn = [&] {
          for (const ThreadSpan& span : turn)
            AddSample(span, SaturatingMultiply(periods[1], std::ssize(turn)), chunk, sink);
          turn.clear();
          threads.clear();
        };
        const Status status = ForEachEvent(
            chunk, {kTypes, kEventPaths}, data.decoding, data.budget,
            [&](const EventFields& event) {
              if (periods[event.kind()] == 0) return;
              ++count;
              if (event.kind() == 0)
                return AddSample(SpanOfEvent(event, chunk, JvmState::kRunnable), periods[0], chunk,
                                 sink);
              if (threads.contains(event[kThreadSlot])) end_turn();
              threads.insert(
                  turn.emplace_back(SpanOfEvent(event, chunk, JvmState::kInNative)).thread);
            });
        end_turn();
        sink.end_chunk();
        return status;
      }));
  return count;
}

}  // namespace jfrview
