#include "query/execute.h"

#include <algorithm>
#include <memory>

#include <absl/container/flat_hash_map.h>

#include "base/parallel.h"
#include "query/exec/chunk_result.h"
#include "query/exec/finish.h"
#include "query/exec/join.h"
#include "query/plan/plan_fingerprint.h"

namespace jfrview {
namespace {

// The plans that read events are the leaves of the queries. They all share the pass; the others
// then run over their tables.
class Execution {
 public:
  Execution(Scan& scan, const Decoding& decoding, ResultCache* cache)
      : scan_(scan), leaves_{.decoding = decoding}, cache_(cache) {}

  void AddLeaves(const Plan& plan) {
    for (const Plan::Part& part : plan.parts) {
      for (const Plan& inner : part.plans) AddLeaves(inner);
    }
    if (!plan.parts.empty()) return;
    // What WITH names is in many queries, and is collected once.
    const auto [leaf, is_new] =
        leaf_by_fingerprint_.try_emplace(PlanFingerprint(plan), wholes_.size());
    if (is_new) {
      leaves_.Add(plan);
      wholes_.push_back(std::make_shared<Partial>(plan));
    }
    whole_of_[&plan] = wholes_[leaf->second];
  }

  Status ReadEvents() {
    if (leaves_.by_type.empty()) return OkStatus();
    if (cache_ != nullptr) name_ = ResultCache::NameOf(leaves_);
    return scan_.Run([this](Chunk& chunk) { return ReadChunk(chunk); });
  }

  // From here on the partials are only read, and each goes with the last plan that needs it.
  void EndReading() {
    for (size_t leaf = 0; leaf < wholes_.size(); ++leaf)
      AddRowForNothing(*leaves_.plans[leaf], *wholes_[leaf]);
    wholes_.clear();
  }

  // Once for each plan. Threads may call it at once.
  StatusOr<Table> Finish(const Plan& plan) {
    if (plan.parts.empty())
      return FinishTable(plan, *std::exchange(whole_of_.at(&plan), nullptr), scan_.budget());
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

  StatusOr<Scan::Merge> ReadChunk(Chunk& chunk) {
    std::unique_ptr<ChunkResult> result = cache_ != nullptr
                                              ? cache_->Take(name_, chunk, scan_.window())
                                              : std::make_unique<ChunkResult>();
    if (result->IsAllOf(chunk)) {
      chunk.damage() = result->damage();
    } else {
      RETURN_IF_ERROR(result->ReadOn(chunk, leaves_, scan_.window(), scan_.budget()));
    }
    // Only a chunk that proves sound to the end is merged, and so only its result is kept.
    return [this, location = chunk.location(), result = std::move(result)]() mutable {
      RETURN_IF_ERROR(Merge(*result));
      if (cache_ != nullptr) cache_->Keep(name_, location, std::move(result));
      return OkStatus();
    };
  }

  Status Merge(const ChunkResult& result) {
    for (size_t leaf = 0; leaf < wholes_.size(); ++leaf) {
      if (const Partial* partial = result.partials()[leaf].get())
        RETURN_IF_ERROR(wholes_[leaf]->Merge(*leaves_.plans[leaf], *partial, scan_.budget()));
    }
    return OkStatus();
  }

  Scan& scan_;
  Leaves leaves_;
  ResultCache* cache_;
  std::string name_;
  // By leaf.
  std::vector<std::shared_ptr<Partial>> wholes_;
  absl::flat_hash_map<std::string, size_t> leaf_by_fingerprint_;
  absl::flat_hash_map<const Plan*, std::shared_ptr<Partial>> whole_of_;
};

}  // namespace

StatusOr<std::vector<Table>> Execute(std::span<const Plan* const> plans, Scan& scan,
                                     const Decoding& decoding, ResultCache* cache) {
  Execution execution(scan, decoding, cache);
  for (const Plan* plan : plans) execution.AddLeaves(*plan);
  RETURN_IF_ERROR(execution.ReadEvents());
  execution.EndReading();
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
