#include "query/execute.h"

#include <algorithm>
#include <deque>
#include <memory>

#include <absl/container/flat_hash_map.h>

#include "query/event_sink.h"
#include "query/join.h"
#include "query/partial.h"
#include "query/state_events.h"

namespace jfrview {
namespace {

// The plans that read events are the leaves of the queries. They all share the pass; the others
// then run over their tables.
class Execution {
 public:
  Execution(Scan& scan, bool mask_secrets) : scan_(scan), mask_secrets_(mask_secrets) {}

  void AddLeaves(const Plan& plan) {
    for (const Plan::Part& part : plan.parts) {
      for (const Plan& inner : part.plans) AddLeaves(inner);
    }
    if (!plan.parts.empty()) return;
    for (const Type* type : plan.event_types) leaves_by_type_[type].push_back(leaves_.size());
    leaves_.push_back(&plan);
    wholes_.push_back(std::make_unique<Partial>(plan));
  }

  Status ReadEvents() {
    if (leaves_by_type_.empty()) return OkStatus();
    return scan_.Run([this](Chunk& chunk) { return ReadChunk(chunk); });
  }

  // For the plans in the order in which their leaves were added.
  StatusOr<Table> Finish(const Plan& plan) {
    if (plan.parts.empty())
      return std::exchange(wholes_[finished_++], nullptr)->Finish(scan_.budget());
    std::vector<Table> parts(plan.parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      for (const Plan& inner : plan.parts[i].plans) {
        ASSIGN_OR_RETURN(Table table, Finish(inner));
        Append(std::move(table), parts[i]);
      }
    }
    return RunOverParts(plan, parts, scan_.budget());
  }

 private:
  using Partials = std::vector<std::unique_ptr<Partial>>;

  static void Append(Table&& table, Table& all) {
    table.rows.resize(table.shown);
    std::move(table.rows.begin(), table.rows.end(), std::back_inserter(all.rows));
    all.times.insert(all.times.end(), table.times.begin(),
                     table.times.begin() + std::ssize(table.rows));
    all.shown = all.rows.size();
    all.experimental |= table.experimental;
    all.grouped |= table.grouped;
    all.newest = std::max(all.newest, table.newest);
  }

  StatusOr<Scan::Merge> ReadChunk(Chunk& chunk) const {
    Partials partials(leaves_.size());
    Decoder decoder(chunk, mask_secrets_);
    std::deque<EventSink> all_sinks;
    // By type index. A type's sinks are made at its first event, since most types have none.
    std::vector<std::optional<std::vector<EventSink*>>> sinks(chunk.metadata().types().size());
    const auto make_sinks = [&](const Type& type) {
      std::vector<EventSink*> made;
      const auto leaves = leaves_by_type_.find(&type);
      if (leaves == leaves_by_type_.end()) return made;
      for (const size_t leaf : leaves->second) {
        const Plan& plan = *leaves_[leaf];
        if (partials[leaf] == nullptr) partials[leaf] = std::make_unique<Partial>(plan);
        const bool timeless = plan.reads_state && StateEventOf(type.name) != StateEvent::kNo;
        made.push_back(&all_sinks.emplace_back(plan, type, chunk, decoder,
                                               timeless ? INT64_MIN : scan_.window().earliest,
                                               *partials[leaf]));
      }
      return made;
    };
    RETURN_IF_ERROR(chunk.ForEachEvent(scan_.budget(), [&](const Type& type, ByteReader payload) {
      auto& of_type = sinks[type.index];
      if (!of_type) of_type = make_sinks(type);
      for (EventSink* sink : *of_type) sink->Add(payload);
    }));
    for (EventSink& sink : all_sinks) sink.Flush();
    return [this, partials = std::move(partials)] { return Merge(partials); };
  }

  Status Merge(const Partials& partials) const {
    for (size_t leaf = 0; leaf < partials.size(); ++leaf) {
      if (partials[leaf] != nullptr)
        RETURN_IF_ERROR(wholes_[leaf]->Merge(*partials[leaf], scan_.budget()));
    }
    return OkStatus();
  }

  Scan& scan_;
  bool mask_secrets_;
  std::vector<const Plan*> leaves_;
  absl::flat_hash_map<const Type*, std::vector<size_t>> leaves_by_type_;
  Partials wholes_;
  size_t finished_ = 0;
};

}  // namespace

StatusOr<std::vector<Table>> Execute(std::span<const Plan* const> plans, Scan& scan,
                                     bool mask_secrets) {
  Execution execution(scan, mask_secrets);
  for (const Plan* plan : plans) execution.AddLeaves(*plan);
  RETURN_IF_ERROR(execution.ReadEvents());
  std::vector<Table> tables;
  for (const Plan* plan : plans) {
    ASSIGN_OR_RETURN(tables.emplace_back(), execution.Finish(*plan));
  }
  return tables;
}

}  // namespace jfrview
