#include "query/waits/dump_spans.h"

#include <map>

#include <absl/container/flat_hash_map.h>

#include "base/clock_time.h"
#include "base/lists.h"
#include "query/secrets/secrets.h"
#include "query/threads/thread_dump.h"
#include "query/values/java_names.h"
#include "query/waits/event_fields.h"

namespace jfrview {
namespace {

constexpr int64_t kLongestDumpHold = 60'000'000'000;

class DumpSpanReader {
 public:
  DumpSpanReader(const ThreadData& data, const SpanSink& sink) : data_(data), sink_(sink) {}

  Status Read(Chunk& chunk) {
    constexpr std::string_view kTypes[] = {"jdk.ThreadDump"};
    constexpr std::string_view kPaths[] = {"result"};
    const int jvm = chunk.origin().jvm;
    Status status;
    // Masking can take a name's closing quote, so it follows the parsing.
    RETURN_IF_ERROR(ForEachEvent(chunk, {kTypes, kPaths}, {.mask_secrets = false}, data_.budget,
                                 [&](const EventFields& event) {
                                   if (event.time() >= data_.window.end || !status.ok()) return;
                                   Add(jvm, event.time(), event[0].text());
                                   status = data_.budget.Check();
                                 }));
    // So that a dump counts for the same time in any window.
    Close(by_jvm_[jvm], chunk.location().end());
    return status;
  }

  std::vector<int64_t> Finish() && { return std::move(times_); }

 private:
  struct Seen {
    ThreadSpan span;
    // While it is unchanged, the thread has not moved. Empty if the dump cannot tell.
    std::string mark;
  };
  struct Series {
    std::map<int64_t, Seen> threads;
    bool is_open = false;
  };

  void Close(Series& series, int64_t time) const {
    if (!std::exchange(series.is_open, false)) return;
    for (auto& [id, seen] : series.threads) {
      seen.span.to =
          std::clamp(time, seen.span.from, SaturatingAdd(seen.span.from, kLongestDumpHold));
      sink_.add(seen.span);
    }
    sink_.end_chunk();
  }

  Value NameOf(int64_t id, std::string name) const {
    if (data_.decoding.mask_secrets) MaskSecrets(name);
    const std::string number = fmt::format("#{}", id);
    return Value::Named({name.empty() ? number : name}, {}, {number}, name.empty() ? "" : number);
  }

  Value StackOf(const DumpedThread& thread) {
    std::vector<Value> frames;
    for (const std::string_view frame : thread.frames) {
      Value& method = methods_[frame];
      // A dump does not give the parameters.
      if (method.is_null()) method = Value::Named({JavaClassName(frame), "(...)"}, {}, {}, {});
      frames.push_back(method);
    }
    return frames.empty() ? Value() : Value::List(std::move(frames));
  }

  void Add(int jvm, int64_t time, std::string_view text) {
    const StatusOr<ThreadDump> dump = ParseThreadDump(text);
    if (!dump.ok()) {
      AddIfNew(sink_.notes,
               {NoteCode::kDamaged,
                fmt::format("The thread dump of {} is left out: {}.",
                            FormatClockTime(time, data_.zone), dump.status().message())});
      return;
    }
    if (dump->lacks_states) {
      AddIfNew(sink_.notes,
               {NoteCode::kUndercounted,
                "This form of thread dump has no states or locks, so threads that are blocked at a "
                "monitor count as running. 'jcmd PID Thread.print -l' has them."});
    }
    if (dump->lacks_virtual_threads) {
      AddIfNew(sink_.notes,
               {NoteCode::kUndercounted,
                "The JVM uses virtual threads, which this form of thread dump leaves out. "
                "'jcmd PID Thread.dump_to_file' has them."});
    }
    Series& series = by_jvm_[jvm];
    Close(series, time);
    times_.push_back(time);
    absl::flat_hash_map<int64_t, Value> names;
    for (const DumpedThread& thread : dump->threads)
      names[thread.id] = NameOf(thread.id, thread.name);
    const auto name_of = [&](int64_t id) {
      return id == 0 ? Value() : names.try_emplace(id, NameOf(id, "")).first->second;
    };
    std::map<int64_t, Seen> now;
    for (const DumpedThread& thread : dump->threads) {
      Seen& seen = now[thread.id] = {
          {.from = time,
           .last_seen = time,
           .jvm = jvm,
           .id = thread.id,
           .holder_id = thread.holder_id,
           .carried_id = thread.carried_id,
           .thread = names[thread.id],
           .holder = name_of(thread.holder_id),
           .carried = name_of(thread.carried_id),
           .is_virtual = thread.is_virtual,
           .stack = StackOf(thread),
           .state = thread.state,
           .blocker = Value::TextOrNull(thread.blocker),
           .continues = true},
          // JDK 8 gives no CPU time, and HotSpot has a waiter for a monitor wake up now and then.
          std::string(thread.cpu_time.empty() || thread.state == JvmState::kBlocked
                          ? thread.awaited
                          : thread.cpu_time)};
      const auto before = series.threads.find(thread.id);
      if (before == series.threads.end() || seen.mark.empty()) continue;
      const ThreadSpan& old = before->second.span;
      const bool has_stayed = before->second.mark == seen.mark && old.stack == seen.span.stack;
      seen.span.since = has_stayed ? old.since.value_or(old.from) : time;
      if (has_stayed && seen.span.state == JvmState::kInNative)
        seen.span.state = JvmState::kWaitingInNative;
    }
    series = {std::move(now), true};
  }

  const ThreadData& data_;
  const SpanSink& sink_;
  absl::flat_hash_map<std::string, Value> methods_;
  std::map<int, Series> by_jvm_;
  std::vector<int64_t> times_;
};

}  // namespace

StatusOr<std::vector<int64_t>> ReadDumpSpans(const ThreadData& data, const SpanSink& sink) {
  DumpSpanReader reader(data, sink);
  RETURN_IF_ERROR(ForEachChunk(data.recording, data.window.chunks, data.budget,
                               [&](Chunk& chunk) { return reader.Read(chunk); }));
  return std::move(reader).Finish();
}

}  // namespace jfrview
