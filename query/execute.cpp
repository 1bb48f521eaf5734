#include "query/execute.h"

#include <algorithm>
#include <memory>

#include <absl/container/flat_hash_map.h>

#include "base/lists.h"
#include "base/parallel.h"
#include "query/cache/cached_pass.h"
#include "query/exec/chunk_slices.h"
#include "query/exec/join.h"
#include "query/exec/spill.h"
#include "query/plan/plan_fingerprint.h"

namespace jfrview {
namespace {

// The plans that read events are the leaves of the queries. They all share the pass; the others
// then run over their tables.
class Execution {
 public:
  Execution(Scan& scan, const Decoding& decoding, ResultCache* cache)
      : scan_(scan), leaves_{.decoding = decoding, .window = scan.window().events}, cache_(cache) {
    if (decoding.methods == nullptr) leaves_.decoding.methods = std::make_shared<ValuePool>();
    leaves_.spill = std::make_shared<SpillFile>(leaves_.decoding.methods, scan.BytesInWindow());
  }

  void AddLeaves(const Plan& plan, bool is_companion) {
    for (const Plan::Part& part : plan.parts) {
      for (const Plan& inner : part.plans) AddLeaves(inner, is_companion);
    }
    if (!plan.parts.empty()) return;
    // What WITH names is in many queries, and is collected once.
    const auto [leaf, is_new] =
        leaf_by_fingerprint_.try_emplace(PlanFingerprint(plan, leaves_.decoding), wholes_.size());
    if (is_new) {
      leaves_.Add(plan);
      fingerprints_.push_back(leaf->first);
      wholes_.push_back(Partial::For(plan, leaves_.spill));
    }
    whole_of_[&plan] = wholes_[leaf->second];
    if (!is_companion && !plan.event_types.empty()) AddIfNew(demanding_, leaf->second);
  }

  Status ReadEvents() {
    if (!leaves_.by_type.empty()) {
      if (cache_ != nullptr) cached_.emplace(*cache_, leaves_, fingerprints_);
      RETURN_IF_ERROR(scan_.Run([this](Chunk& chunk) { return Read(chunk); }, TestForEnough()));
    }
    // From here on the partials are only read, and each goes with the last plan that needs it.
    for (const std::shared_ptr<Partial>& whole : std::exchange(wholes_, {}))
      RETURN_IF_ERROR(whole->Close());
    return OkStatus();
  }

  // Once for each plan. Threads may call it at once.
  StatusOr<Table> Finish(const Plan& plan) {
    if (plan.parts.empty())
      return std::exchange(whole_of_.at(&plan), nullptr)->Finish(plan, scan_.budget());
    std::vector<Table> parts(plan.parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      for (const Plan& inner : plan.parts[i].plans) {
        ASSIGN_OR_RETURN(Table table, Finish(inner));
        Append(std::move(table), parts[i]);
      }
      const Plan::Part& part = plan.parts[i];
      if (part.table_source == nullptr) continue;
      parts[i].columns = part.plans.front().columns;
      const TableContext none{.durations = {1'000'000'000}};
      RETURN_IF_ERROR(part.table_source->convert(
          parts[i], part.table_context != nullptr ? *part.table_context : none, scan_.budget()));
    }
    return RunOverParts(plan, parts, scan_.budget());
  }

 private:
  static void Append(Table&& table, Table& all) {
    table.rows.resize(table.shown);
    // A row that counts and sums nothing says as much as one event, however many it was chosen
    // from.
    const auto is_amount = [](const Column& column) {
      return column.role == Column::Role::kAmount;
    };
    if (std::none_of(table.columns.begin(), table.columns.end(), is_amount)) {
      for (Activity& row : table.activity) row.events = 1;
    }
    std::move(table.rows.begin(), table.rows.end(), std::back_inserter(all.rows));
    all.activity.insert(all.activity.end(), table.activity.begin(),
                        table.activity.begin() + std::ssize(table.rows));
    all.shown = all.rows.size();
    all.InheritFrom(table);
  }

  // Null unless all that is asked for are the first few events.
  std::function<bool(int64_t)> TestForEnough() {
    const auto wants_first = [&](size_t leaf) {
      const Plan& plan = *leaves_.plans[leaf];
      return plan.has_plain_rows() && plan.order.empty() &&
             plan.limit.value_or(UINT64_MAX) != UINT64_MAX;
    };
    if (demanding_.empty() || !std::ranges::all_of(demanding_, wants_first)) return nullptr;
    return [this](int64_t time) {
      return std::ranges::all_of(demanding_,
                                 [&](size_t leaf) { return wholes_[leaf]->IsSettledBefore(time); });
    };
  }

  StatusOr<Scan::Merge> Read(Chunk& chunk) {
    ChunkResult result(leaves_.plans.size());
    const int threads = scan_.ThreadsFor(chunk);
    absl::AnyInvocable<void()> keep;
    if (cached_) {
      ASSIGN_OR_RETURN(keep, cached_->Read(chunk, threads, scan_.budget(), result));
    } else {
      RETURN_IF_ERROR(ReadChunk(chunk, leaves_, threads, scan_.budget(), result));
    }
    // Only a chunk that proves sound to the end is merged, and so only its result is kept.
    return [this, result = std::move(result), keep = std::move(keep)]() mutable {
      if (keep != nullptr) keep();
      return Merge(result);
    };
  }

  Status Merge(ChunkResult& result) {
    // No chunk has a terabyte.
    const uint64_t base = merged_chunks_++ << 40;
    for (size_t leaf = 0; leaf < wholes_.size(); ++leaf) {
      if (const std::unique_ptr<Partial> partial = std::move(result.partials[leaf]))
        RETURN_IF_ERROR(wholes_[leaf]->Merge(*partial, base, scan_.budget()));
    }
    return OkStatus();
  }

  Scan& scan_;
  Leaves leaves_;
  ResultCache* cache_;
  std::optional<CachedPass> cached_;
  uint64_t merged_chunks_ = 0;
  // The leaves for which chunks are read.
  std::vector<size_t> demanding_;
  // By leaf.
  std::vector<std::shared_ptr<Partial>> wholes_;
  std::vector<std::string> fingerprints_;
  absl::flat_hash_map<std::string, size_t> leaf_by_fingerprint_;
  absl::flat_hash_map<const Plan*, std::shared_ptr<Partial>> whole_of_;
};

}  // namespace

StatusOr<std::vector<Table>> Execute(std::span<const Plan* const> plans, Scan& scan,
                                     const Decoding& decoding, ResultCache* cache) {
  Execution execution(scan, decoding, cache);
  for (const Plan* plan : plans) execution.AddLeaves(*plan, plan->is_companion);
  RETURN_IF_ERROR(execution.ReadEvents());
  std::vector<Table> tables;
  // A thread takes longer to start than the few tables of one view take to finish.
  constexpr size_t kPlansWorthThreads = 16;
  InOrder order(plans.size(), plans.size());
  RETURN_IF_ERROR(order.Run(plans.size() < kPlansWorthThreads ? 1 : scan.threads(), [&] {
    while (const std::optional<size_t> task = order.Next()) {
      order.Finish(*task, [&, table = execution.Finish(*plans[*task])]() mutable -> Status {
        ASSIGN_OR_RETURN(tables.emplace_back(), std::move(table));
        return OkStatus();
      });
    }
  }));
  return tables;
}

}  // namespace jfrview
