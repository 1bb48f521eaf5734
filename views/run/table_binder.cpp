#include "views/run/table_binder.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "query/holdups/holdup_table.h"
#include "query/sql/sql_parser.h"
#include "query/values/episodes.h"
#include "query/waits/find_own_code.h"
#include "query/waits/resource_tables.h"
#include "query/waits/snapshot_tables.h"
#include "query/waits/time_tables.h"
#include "views/request/request_window.h"
#include "views/run/allocation_history.h"
#include "views/run/reading.h"
#include "views/run/side_query.h"

namespace jfrview {
namespace {

bool ReadsOwnFrames(const Select& query) {
  bool reads = false;
  ForEachPath(query, [&](const Term& term) { reads |= NeedsOwnCode(term.path); });
  return reads;
}

UsedColumns ColumnsUsed(const Select& query, const TableSource& source) {
  UsedColumns used;
  if (source.thread_table < ThreadTable::kThreadTime) return used;
  const std::vector<Column> columns = source.columns();
  ForEachPath(query, [&](const Term& term) {
    for (size_t i = 0; i < used.size(); ++i)
      used[i] = used[i] || term.path.empty() || term.path.back() == columns[i].name;
  });
  return used;
}

// A chunk of a second can lack a sampler's events by chance, so its neighbours count too.
std::vector<size_t> ChunksToJudgeBy(const Scan& scan) {
  constexpr int64_t kEnough = 10'000'000'000;
  const std::span<const ChunkLocation> chunks = scan.recording().chunks;
  std::vector<size_t> chosen = scan.window().chunks;
  if (chosen.empty()) return chosen;
  const ChunkLocation& first = chunks[chosen.front()];
  const int64_t end = chunks[chosen.back()].end();
  if (Distance(end, first.start()) >= kEnough) return chosen;
  const WindowLimits around{.from = SaturatingSubtract(first.start(), kEnough),
                            .to = SaturatingAdd(end, kEnough)};
  for (const size_t index : ChooseWindow(chunks, around).chunks) {
    if (chunks[index].origin.stream == first.origin.stream) AddIfNew(chosen, index);
  }
  std::ranges::sort(chosen);
  return chosen;
}

std::string_view EndingIn(const Scan& scan) {
  const Window& window = scan.window();
  const std::span<const ChunkLocation> chunks = scan.recording().chunks;
  if (window.chunks.empty() || window.end < EndOfData(chunks)) return "";
  constexpr std::string_view kNames[] = {"", "killed", "failed"};
  return kNames[static_cast<size_t>(chunks[window.chunks.back()].process.fate)];
}

// For a binary search.
Value Flattened(std::vector<std::vector<Value>> rows) {
  std::ranges::sort(rows, [](const auto& a, const auto& b) {
    return std::ranges::lexicographical_compare(
        a, b, [](const Value& x, const Value& y) { return Compare(x, y) < 0; });
  });
  std::vector<Value> values;
  for (const std::vector<Value>& row : rows) AddAll(values, row);
  return values.empty() ? Value() : Value::List(std::move(values));
}

}  // namespace

bool TableBinder::IsNeededFor(const Select& query) {
  return ReadsOwnFrames(query) || std::ranges::any_of(query.from, [](const Relation& relation) {
           return relation.samples != nullptr || relation.table_source != nullptr ||
                  std::ranges::any_of(relation.queries, IsNeededFor);
         });
}

Status TableBinder::Bind(Select& query) {
  if (ReadsOwnFrames(query)) RETURN_IF_ERROR(LearnOwnCode());
  for (Relation& relation : query.from) {
    if (relation.table_source != nullptr) RETURN_IF_ERROR(BindSource(query, relation));
    if (relation.samples != nullptr) RETURN_IF_ERROR(BindSamples(relation));
    for (Select& inner : relation.queries) RETURN_IF_ERROR(Bind(inner));
  }
  return OkStatus();
}

Status TableBinder::Settle(std::vector<Table> tables) {
  const bool has_guessed = !tables.empty();
  foresight_.Settle(std::move(tables));
  if (!has_guessed) return OkStatus();
  has_guessed_history_ = false;
  for (auto& [table, guessed] : samplers_) {
    ASSIGN_OR_RETURN(std::shared_ptr<const BoundSampler> known, BindSampler(*table));
    if (known->sampler != guessed->sampler || known->lookup != guessed->lookup)
      guessed = std::move(known);
  }
  return OkStatus();
}

bool TableBinder::IsOutdated(const Select& query) const {
  bool is_outdated = false;
  ForEachRelation(query, [&](const Relation& relation) {
    is_outdated |=
        relation.samples != nullptr && relation.sampler != samplers_.at(relation.samples);
  });
  return is_outdated;
}

Status TableBinder::LearnOwnCode() {
  if (std::exchange(knows_own_code_, true)) return OkStatus();
  const Scan& scan = context_.scan;
  ASSIGN_OR_RETURN(decoding_.own_code, context_.request.app
                                           ? *context_.request.app
                                           : FindOwnCode(scan.recording(), scan.window(),
                                                         context_.source.samples, scan.budget()));
  return OkStatus();
}

int64_t TableBinder::EndForTables(int64_t end) const {
  return context_.source.live_now ? SaturatingMultiply(SecondOf(end), kNanosInSecond) : end;
}

StatusOr<ComputedTable> TableBinder::ComputeBesideRecording(ThreadTable table,
                                                            const ThreadData& data) const {
  if (data.window.chunks.empty()) return ComputedTable();
  // The samples go on while a sick JVM records nothing.
  Window window = data.window;
  if (!context_.request.to) {
    for (const size_t index : data.ChunksOf(data.samples, window.start, INT64_MAX))
      window.end = std::max(window.end, data.samples.chunks[index].end());
  }
  const ThreadData longer{data.recording,      window,    data.samples, data.decoding,
                          data.thread_pattern, data.step, data.zone,    data.budget};
  if (table == ThreadTable::kProcess) return ComputeProcess(longer);
  if (table == ThreadTable::kThreadCpu) return ComputeThreadCpu(longer);
  return ComputeHoldups(longer, EndForTables(window.end));
}

StatusOr<ComputedTable> TableBinder::Compute(ThreadTable table, UsedColumns used) const {
  const Scan& scan = context_.scan;
  const ThreadData data{
      scan.recording(),        scan.window(),
      context_.source.samples, decoding_,
      context_.request.thread, context_.request.step.value_or(StepOf(scan.window())),
      context_.zone,           scan.budget()};
  if (table <= ThreadTable::kHoldups) return ComputeBesideRecording(table, data);
  if (table == ThreadTable::kThreads) return ComputeThreads(data);
  if (table == ThreadTable::kBlockers) return ComputeBlockers(data);
  if (table == ThreadTable::kThreadTime) return ComputeThreadTime(data, used);
  return ComputeWaits(data, used, table == ThreadTable::kIoWaits);
}

Status TableBinder::BindHistory(Relation& relation) {
  const Select& query = relation.queries.front();
  // What WITH names is read once.
  std::shared_ptr<const TableContext>& known =
      histories_read_[{query.source.get(), relation.begin}];
  if (known == nullptr) {
    ASSIGN_OR_RETURN(TableContext rows, ReadHistory(query, context_));
    known = std::make_shared<const TableContext>(std::move(rows));
  }
  relation.table_context = known;
  relation.queries.resize(1);
  ASSIGN_OR_RETURN(relation.queries.front(), ParseBuiltin("SELECT 1 FROM jdk.CPULoad WHERE FALSE"));
  return OkStatus();
}

Status TableBinder::BindSource(const Select& query, Relation& relation) {
  const TableSource& source = *relation.table_source;
  if (source.is_baseline) {
    ASSIGN_OR_RETURN(TableContext rows, ReadBaseline(relation.queries.front(), context_));
    relation.table_context = std::make_shared<const TableContext>(std::move(rows));
    return OkStatus();
  }
  if (source.is_history) return BindHistory(relation);
  const UsedColumns used = ColumnsUsed(query, source);
  std::shared_ptr<const TableContext>& known = contexts_[{&source, used, relation.durations}];
  if (known == nullptr) {
    if (source.needs_own_code) RETURN_IF_ERROR(LearnOwnCode());
    const Window& window = context_.scan.window();
    TableContext context{.start = window.start,
                         .end = EndForTables(window.end),
                         .gaps = window.gaps,
                         .ending = EndingIn(context_.scan),
                         .durations = relation.durations,
                         .own_code = decoding_.own_code};
    if (source.looks_back) RETURN_IF_ERROR(LookBack(relation.queries.front(), context));
    if (source.thread_table != ThreadTable::kNone) {
      ASSIGN_OR_RETURN(ComputedTable computed, Compute(source.thread_table, used));
      context.table = std::move(computed.table);
      context.notes = std::move(computed.notes);
    }
    known = std::make_shared<const TableContext>(std::move(context));
  }
  relation.table_context = known;
  return OkStatus();
}

Status TableBinder::BindSamples(Relation& relation) {
  std::shared_ptr<const BoundSampler>& known = samplers_[relation.samples];
  if (known == nullptr) {
    ASSIGN_OR_RETURN(known, BindSampler(*relation.samples));
  }
  relation.sampler = known;
  relation.event_types.clear();
  for (std::string& name : known->sampler->EventTypes())
    relation.event_types.push_back({std::move(name), relation.begin});
  return OkStatus();
}

std::vector<const Type*> TableBinder::Declared(std::span<const std::string> names) const {
  std::vector<const Type*> types;
  for (const std::string& name : names) {
    for (const Type* match : context_.schema.Matches(name))
      AddAll(types, context_.schema.Versions(*match));
  }
  return types;
}

StatusOr<std::shared_ptr<const BoundSampler>> TableBinder::BindSampler(const SampleTable& table) {
  Table lookup;
  ASSIGN_OR_RETURN(const Sampler* sampler, Choose(table, lookup));
  if (sampler->carries_history && !Declared(sampler->EventTypes()).empty())
    RETURN_IF_ERROR(LookUpHistory(lookup));
  BoundSampler bound{.sampler = sampler, .lookup = Flattened(std::move(lookup.rows))};
  if (!lookup.columns.empty()) bound.lookup_type = lookup.columns.back().type;
  ASSIGN_OR_RETURN(bound.query, ParseBuiltin(fmt::format(
                                    "SELECT {} FROM {}{}{}", sampler->columns, sampler->events,
                                    sampler->filter.empty() ? "" : " WHERE ", sampler->filter)));
  if (!table.filter.empty())
    bound.table_filter = Term{.form = Term::Form::kPath, .path = {std::string(table.filter)}};
  return std::make_shared<const BoundSampler>(std::move(bound));
}

StatusOr<std::vector<Table>> TableBinder::LookAtWholeChunks(
    std::span<const Foresight::Look> looks) {
  std::vector<size_t> chunks = ChunksToJudgeBy(context_.scan);
  if (chunks == context_.scan.window().chunks) return foresight_.Take(looks);
  std::vector<Select> queries;
  for (const Foresight::Look& look : looks) {
    ASSIGN_OR_RETURN(queries.emplace_back(), ParseBuiltin(look.sql));
  }
  return RunSideQueries(queries, {.chunks = std::move(chunks)}, context_);
}

// By whole chunks, so that a short window does not fall back on another sampler by chance.
StatusOr<const Sampler*> TableBinder::Choose(const SampleTable& table, Table& lookup) {
  std::vector<const Sampler*> declared;
  for (const Sampler& sampler : table.samplers) {
    if (!Declared(sampler.NeededTypes()).empty()) declared.push_back(&sampler);
  }
  // Without any events, the notes are about the best one that the writer has.
  const auto plain = std::ranges::find(declared, "", &Sampler::condition);
  const Sampler* idle = plain != declared.end() ? *plain : table.samplers.data();
  if (declared.empty()) return idle;
  if (idle == declared.front() &&
      (declared.size() == 1 || context_.scan.ShowsEventSoon(Declared(idle->NeededTypes()))))
    return idle;

  // For each: whether it has events, and its condition.
  std::vector<Foresight::Look> looks;
  for (const Sampler* sampler : declared) {
    const std::string any = "SELECT COUNT(*) FROM " + absl::StrJoin(sampler->NeededTypes(), " | ");
    looks.push_back({any, true});
    looks.push_back({sampler->condition.empty() ? any : std::string(sampler->condition), true});
  }
  ASSIGN_OR_RETURN(std::vector<Table> found, LookAtWholeChunks(looks));
  for (size_t i = 0; i < declared.size(); ++i) {
    if (!found[2 * i].newest || found[2 * i + 1].rows.empty()) continue;
    if (!declared[i]->condition.empty()) lookup = std::move(found[2 * i + 1]);
    return declared[i];
  }
  return idle;
}

Status TableBinder::LookUpHistory(Table& lookup) {
  ASSIGN_OR_RETURN(const std::vector<AllocationHistory> samples, histories_.Find());
  lookup.columns = {{.type = {Kind::kNumber, Unit::kBytes}}};
  for (const AllocationHistory& sample : samples) {
    lookup.rows.push_back(
        {Value::Integer(sample.time), Value::Integer(sample.weight), Value::Integer(sample.bytes)});
    has_guessed_history_ |= sample.is_guess && context_.scan.window().events.Contains(sample.time);
  }
  return OkStatus();
}

Status TableBinder::LookBack(const Select& input, TableContext& context) const {
  // The readings come each second, unless the JVM stands still.
  constexpr int64_t kReaches[] = {5'000'000'000, 3'600'000'000'000};
  const std::span<const ChunkLocation> chunks = context_.scan.recording().chunks;
  context.gaps = ChooseWindow(chunks, {}).gaps;
  const int64_t start = context_.scan.window().events.earliest;
  for (const int64_t reach : kReaches) {
    if (!context.earlier.empty() || start <= chunks.front().start()) break;
    Window before = ChooseWindow(chunks, {.max_age = reach, .to = start});
    if (reach != kReaches[0] && before.chunks.size() > 2)
      before.chunks.erase(before.chunks.begin(), before.chunks.end() - 2);
    before.events.earliest = INT64_MIN;
    ASSIGN_OR_RETURN(std::vector<Table> found, RunSideQueries({&input, 1}, before, context_));
    context.earlier = std::move(found.front().rows);
  }
  return OkStatus();
}

}  // namespace jfrview
