#include "query/waits/resource_tables.h"

#include <map>

#include "query/waits/agent_spans.h"
#include "query/waits/event_fields.h"

namespace jfrview {
namespace {

// In cores.
double LoadOf(const ThreadSpan& span) {
  return static_cast<double>(span.cpu_time) /
         static_cast<double>(std::max<int64_t>(Distance(span.from, span.cpu_since), 1));
}

void AddMeasuredRow(std::vector<Value> row, Table& table) {
  table.activity.push_back({row.front().integer(), 1});
  table.newest = std::max(table.newest, std::optional(row.front().integer()));
  table.rows.push_back(std::move(row));
  table.shown = table.rows.size();
}

}  // namespace

void AddCpuTime(const ThreadSpan& span, const Seconds& seconds, Series& cpu) {
  cpu.Add(seconds.At(span.cpu_since), seconds.At(span.from), LoadOf(span));
}

bool IsOfApplication(const ThreadSpan& span) {
  const std::string_view name = span.thread.text();
  return !name.starts_with("JFR ") && !name.starts_with("jfrview") && name != "Attach Listener";
}

StatusOr<ComputedTable> ComputeThreadCpu(const ThreadData& data) {
  constexpr double kBusy = 0.2;
  struct Load {
    Value thread;
    Series cpu;
    Series running;
  };
  const Seconds seconds(data.window);
  // By JVM and thread. The first is for all that are not busy.
  std::map<std::pair<int, int64_t>, Load> loads;
  Places places(data.decoding.own_code);
  const auto add = [&](const ThreadSpan& span) {
    if (!IsOfApplication(span) || !IsSelected(span, data)) return;
    if (LoadOf(span) < kBusy) return AddCpuTime(span, seconds, loads[{}].cpu);
    Load& load = loads[{span.jvm, span.id}];
    load.thread = span.thread;
    AddCpuTime(span, seconds, load.cpu);
    if (places.Of(span).state == ThreadState::kRunning)
      load.running.Add(seconds.At(span.cpu_since), seconds.At(span.from), 1);
  };
  ComputedTable computed;
  ASSIGN_OR_RETURN(
      const std::vector<SampledRound> rounds,
      ReadAgentSpans(data, data.ChunksOf(data.samples, data.window.start, data.window.end),
                     {add, [&] { places.Forget(); }, computed.notes}));
  if (rounds.empty()) return computed;
  loads.try_emplace({});
  for (const auto& [id, load] : loads) {
    RETURN_IF_ERROR(data.budget.Check());
    const std::vector<double> cpu = load.cpu.BySecond(seconds.count());
    const std::vector<double> running = load.running.BySecond(seconds.count());
    const auto last = static_cast<int>(seconds.At(rounds.back().time));
    for (auto second = static_cast<int>(seconds.At(rounds.front().time)); second <= last;
         ++second) {
      if (cpu[second] == 0 && !load.thread.is_null()) continue;
      AddMeasuredRow(
          {Value::Integer(seconds.TimeOf(second)), load.thread,
           Value::Integer(SaturatingCast(cpu[second] * 1e9)),
           load.thread.is_null() ? Value() : Value::Integer(SaturatingCast(running[second] * 1e9))},
          computed.table);
    }
  }
  return computed;
}

StatusOr<ComputedTable> ComputeProcess(const ThreadData& data) {
  static constexpr std::string_view kTypes[] = {"jfrview.ProcessSample"};
  const std::vector<Column> columns = ProcessColumns();
  std::vector<std::string_view> fields;
  for (const Column& column : std::span(columns).subspan(1)) fields.push_back(column.name);
  ComputedTable computed;
  const auto add = [&](const EventFields& event) {
    if (event.time() < data.window.start || event.time() > data.window.end) return;
    std::vector<Value> row = {Value::Integer(event.time())};
    for (size_t i = 0; i < fields.size(); ++i) {
      const Value& value = event[i];
      // A file that is not the agent's can have anything there.
      row.push_back(value.is_object() == columns[i + 1].type.is_textual() ? value : Value());
    }
    AddMeasuredRow(std::move(row), computed.table);
  };
  RETURN_IF_ERROR(
      ForEachChunk(data.samples, data.ChunksOf(data.samples, data.window.start, data.window.end),
                   data.budget, [&](Chunk& chunk) {
                     return ForEachEvent(chunk, {kTypes, fields}, data.decoding, data.budget, add);
                   }));
  return computed;
}

}  // namespace jfrview
