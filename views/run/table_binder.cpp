#include "views/run/table_binder.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "query/sql/sql_parser.h"
#include "views/run/allocation_history.h"
#include "views/run/side_query.h"

namespace jfrview {
namespace {

bool LooksBack(const Relation& relation) {
  return relation.table_source != nullptr && relation.table_source->looks_back;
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
  bool is_needed = false;
  ForEachRelation(query, [&](const Relation& relation) {
    is_needed |= relation.samples != nullptr || LooksBack(relation);
  });
  return is_needed;
}

Status TableBinder::Bind(Select& query) {
  const auto bind = [this](Relation& relation) -> Status {
    if (LooksBack(relation)) {
      std::shared_ptr<const TableContext>& known = contexts_[relation.table_source];
      if (known == nullptr) {
        ASSIGN_OR_RETURN(known, LookBack(relation.queries.front()));
      }
      relation.table_context = known;
    }
    if (relation.samples == nullptr) return OkStatus();
    std::shared_ptr<const BoundSampler>& known = samplers_[relation.samples];
    if (known == nullptr) {
      ASSIGN_OR_RETURN(known, BindSampler(*relation.samples));
    }
    relation.sampler = known;
    relation.event_types.clear();
    for (std::string& name : known->sampler->EventTypes())
      relation.event_types.push_back({std::move(name), relation.begin});
    return OkStatus();
  };
  Status status;
  ForEachRelation(query, [&](Relation& relation) {
    if (status.ok()) status = bind(relation);
  });
  return status;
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
  std::vector<Select> queries;
  for (const Sampler* sampler : declared) {
    const std::string any = "SELECT COUNT(*) FROM " + absl::StrJoin(sampler->NeededTypes(), " | ");
    ASSIGN_OR_RETURN(queries.emplace_back(), ParseBuiltin(any));
    ASSIGN_OR_RETURN(queries.emplace_back(),
                     ParseBuiltin(sampler->condition.empty() ? any : sampler->condition));
  }
  ASSIGN_OR_RETURN(std::vector<Table> found,
                   RunSideQueries(queries, {.chunks = ChunksToJudgeBy(context_.scan)}, context_));
  for (size_t i = 0; i < declared.size(); ++i) {
    if (!found[2 * i].newest || found[2 * i + 1].rows.empty()) continue;
    if (!declared[i]->condition.empty()) lookup = std::move(found[2 * i + 1]);
    return declared[i];
  }
  return idle;
}

Status TableBinder::LookUpHistory(Table& lookup) {
  ASSIGN_OR_RETURN(const std::vector<AllocationHistory> samples, FindAllocationHistory(context_));
  lookup.columns = {{.type = {Kind::kNumber, Unit::kBytes}}};
  for (const AllocationHistory& sample : samples) {
    lookup.rows.push_back(
        {Value::Integer(sample.time), Value::Integer(sample.weight), Value::Integer(sample.bytes)});
    has_guessed_history_ |= sample.is_guess && context_.scan.window().events.Contains(sample.time);
  }
  return OkStatus();
}

StatusOr<std::shared_ptr<const TableContext>> TableBinder::LookBack(const Select& input) const {
  // The readings come each second, unless the JVM stands still.
  constexpr int64_t kReaches[] = {5'000'000'000, 3'600'000'000'000};
  const std::span<const ChunkLocation> chunks = context_.scan.recording().chunks;
  TableContext context{.gaps = ChooseWindow(chunks, {}).gaps};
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
  return std::make_shared<const TableContext>(std::move(context));
}

}  // namespace jfrview
