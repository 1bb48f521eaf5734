#include "agent/engine/status_view.h"

#include <absl/time/clock.h>

#include "agent/disk/chunk_overhead.h"
#include "agent/disk/disk_room.h"
#include "agent/engine/own_source.h"
#include "agent/runtime/health.h"
#include "agent/runtime/private_heap.h"
#include "base/text.h"
#include "base/units.h"
#include "parser/recording/window.h"

namespace jfrview {
namespace {

std::string DescribeRecording(const LiveState& state) {
  if (state.delay == Delay::kStarting) return "starting";
  if (state.delay == Delay::kNoAnswer) return "unknown";
  if (state.own_recording_runs) return "running";
  return state.delay == Delay::kNotWriting ? "none" : "only those of others";
}

std::vector<std::string> AllProblems(const LiveState& state, const ThreadSampler::State& sampler,
                                     const WatchState& watcher, const Recording& recording,
                                     const Budget::Limits& limits) {
  std::vector<std::string> problems = CurrentProblems();
  if (state.delay == Delay::kNoAnswer || state.delay == Delay::kRotationForbidden)
    problems.push_back(ReportOf(state).stale_because);
  if (state.heap_is_full && state.delay != Delay::kNoAnswer)
    problems.emplace_back("the heap is full");
  if (state.delay == Delay::kNoRoomForChunk) problems.emplace_back(state.failure.message());
  if (state.own_recording_is_wanted && !state.own_recording_runs && state.start_failure.ok() &&
      state.delay != Delay::kStarting) {
    problems.emplace_back("somebody has stopped the agent's recording");
  }
  if (state.own_recording_runs && state.max_size < state.wanted_max_size) {
    problems.push_back(fmt::format("the disk has room for a maxsize of only {}",
                                   FormatBytes(static_cast<int64_t>(state.max_size))));
  }
  if (std::optional<std::string> loop = FindRotationLoop(recording.chunks, absl::Now()))
    problems.push_back(*std::move(loop));
  if (limits.memory_is != Budget::Limits().memory_is)
    problems.push_back(fmt::format("a request may use only {}", limits.memory_is));
  if (sampler.is_sampling && !sampler.failure.ok())
    problems.push_back(fmt::format("threads are not sampled: {}", sampler.failure.message()));
  for (const auto& [what, failure] : {std::pair("capturing incidents", watcher.incident_failure),
                                      std::pair("writing the history", watcher.history_failure)}) {
    if (!failure.ok())
      problems.push_back(fmt::format("{} is impaired: {}", what, failure.message()));
  }
  for (const Note& note : recording.notes) problems.push_back(note.message);
  return problems;
}

auto Nanos(absl::Duration time) {
  return [time] { return Value::Integer(absl::ToInt64Nanoseconds(time)); };
}

}  // namespace

StatusOr<Answer> AnswerStatus(const std::string& service, const LiveState& state,
                              const ThreadSampler::State& sampler, const WatchState& watcher,
                              const ResultCache& cache, const Budget::Limits& limits) {
  constexpr ValueType kBytes = {Kind::kNumber, Unit::kBytes};
  const Budget budget({.time = limits.time});
  ASSIGN_OR_RETURN(const Recording recording, OpenRepository(state.directories, budget));
  const std::vector<ChunkLocation>& chunks = recording.chunks;
  std::vector<Column> columns;
  std::vector<Value> row;
  const auto add = [&](const char* name, const char* label, ValueType type, bool known,
                       const auto& value) {
    columns.push_back({name, label, type});
    row.push_back(known ? value() : Value());
  };
  const auto add_count = [&](const char* name, const char* label, uint64_t count) {
    add(name, label, {Kind::kNumber}, true, [&] { return Value::Unsigned(count); });
  };
  const StatusOr<uint64_t> room = DiskRoomAt(state.repository);
  std::vector<Value> problems;
  for (std::string& problem : AllProblems(state, sampler, watcher, recording, limits))
    problems.push_back(Value::Text(problem));

  add("version", "Version", {Kind::kText}, true, [] { return Value::Text(JFRVIEW_VERSION); });
  add("recording", "Recording", {Kind::kText}, true,
      [&] { return Value::Text(DescribeRecording(state)); });
  add("service", "Service", {Kind::kText}, true, [&] { return Value::Text(service); });
  add("repository", "Repository", {Kind::kText}, !state.repository.empty(),
      [&] { return Value::Text(state.repository); });
  add("start", "Data From", {Kind::kTimestamp}, !chunks.empty(),
      [&] { return Value::Integer(chunks.front().start()); });
  add("end", "Data To", {Kind::kTimestamp}, !chunks.empty(),
      [&] { return Value::Integer(EndOfData(chunks)); });
  add("age", "Age of Newest Data", {Kind::kDuration}, !chunks.empty(),
      [&] { return Value::Integer(absl::ToUnixNanos(absl::Now()) - EndOfData(chunks)); });
  add("size", "Data Size", kBytes, true, [&] { return Value::Unsigned(SizeOfChunks(chunks)); });
  add("diskFree", "Free on Disk", kBytes, !state.repository.empty() && room.ok(),
      [&] { return Value::Unsigned(*room); });
  add("rotationPeriod", "Rotation Period", {Kind::kDuration},
      state.rotation_period != absl::InfiniteDuration(), Nanos(state.rotation_period));
  const auto add_cost = [&](const Cost& cost, std::array<const char*, 4> words) {
    add(words[0], words[1], {Kind::kDuration}, true, Nanos(cost.pause));
    add(words[2], words[3], kBytes, true, [&] { return Value::Unsigned(cost.bytes); });
  };
  add_cost(state.spending.recent,
           {"pauses", "Pauses Caused in 10 Minutes", "written", "Written in 10 Minutes"});
  add_cost(state.spending.budget,
           {"pauseBudget", "Budget for Pauses", "writeBudget", "Budget for Writing"});
  add_cost(state.spending.total,
           {"totalPauses", "Total Pauses Caused", "totalWritten", "Total Written"});
  add("samplePeriod", "Period of Thread Samples", {Kind::kDuration}, sampler.is_sampling,
      Nanos(sampler.period));
  add_count("sampleRounds", "Rounds of Thread Samples", sampler.rounds);
  add("samplerCpu", "Sampler's Total CPU Time", {Kind::kDuration}, true, Nanos(sampler.cpu_time));
  add("samplerPauses", "Sampler's Total Pauses", {Kind::kDuration}, true, Nanos(sampler.pauses));
  add("app", "Own Code", {Kind::kText}, sampler.own_code.has_value(),
      [&] { return Value::Text(sampler.own_code.value_or(OwnCode()).Describe()); });
  add("store", "Store", {Kind::kText}, !watcher.folder.empty(),
      [&] { return Value::Text(RepairUtf8(watcher.folder)); });
  add_count("screenings", "Looks for Incidents", watcher.screenings);
  add_count("incidents", "Incidents Captured", watcher.incidents);
  add_count("minutes", "Minutes of History Written", watcher.minutes);
  add("watcherCpu", "Watcher's Total CPU Time", {Kind::kDuration}, true, Nanos(watcher.cpu_time));
  add("memory", "Agent's Memory", kBytes, true,
      [] { return Value::Unsigned(agent_heap.in_use()); });
  add("residentMemory", "Agent's Memory in Pages", kBytes, true,
      [] { return Value::Unsigned(agent_heap.pages_held()); });
  add("memoryLimit", "Memory for a Request", kBytes, true,
      [&] { return Value::Unsigned(limits.memory); });
  const ResultCache::Counts counts = cache.counts();
  add("cache", "Cache", kBytes, true, [&] { return Value::Unsigned(cache.MemoryUsed()); });
  add_count("chunksRead", "Chunks Parsed in Full", counts.read);
  add_count("chunksContinued", "Chunks Parsed Incrementally", counts.continued);
  add_count("chunksReused", "Chunks from Cache", counts.reused);
  add("degraded", "Degraded", {Kind::kList, Unit::kNone, Kind::kText}, !problems.empty(),
      [&] { return Value::List(problems); });

  Sheet sheet = Sheet::Of("status", "jfrview Agent", std::move(columns), {std::move(row)});
  sheet.is_form = true;
  sheet.styles.back().missing = "nothing";
  Tables tables{{std::move(sheet)}};
  if (!chunks.empty()) tables.span = {chunks.front().start(), EndOfData(chunks)};
  return Answer{std::move(tables), state.zone.value_or(absl::LocalTimeZone())};
}

}  // namespace jfrview
