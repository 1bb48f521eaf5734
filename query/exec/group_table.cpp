#include "query/exec/group_table.h"

#include "query/exec/finish.h"
#include "query/exec/group_sink.h"

namespace jfrview {
namespace {

bool CountsEvents(const Plan& plan, const Aggregate& aggregate) {
  return plan.parts.empty() && aggregate.function == Aggregate::Function::kCount &&
         !aggregate.distinct && !aggregate.filter && !aggregate.argument.constant.is_null();
}

}  // namespace

GroupTable::GroupTable(const Plan& plan) : plan_(plan), keys_(plan.keys.size()) {
  states_.resize(plan.aggregates.size());
  for (size_t i = 0; i < states_.size(); ++i) {
    if (plan.state_owners[i] == i && !CountsEvents(plan, plan.aggregates[i]))
      states_[i] = States::For(plan.aggregates[i]);
  }
  Grow();
}

void GroupTable::Grow() {
  if (activity_.size() == keys_.size()) return;
  activity_.resize(keys_.size());
  for (const std::unique_ptr<States>& states : states_) {
    if (states != nullptr) states->Resize(keys_.size());
  }
}

std::unique_ptr<Sink> GroupTable::Connect(RowSource& source) {
  Filter filter(plan_.filter, source);
  if (filter.passes_none()) return nullptr;
  return std::make_unique<GroupSink>(*this, std::move(filter), source);
}

Status GroupTable::Merge(Partial& later, uint64_t base, const Budget& budget) {
  auto& more = static_cast<GroupTable&>(later);
  // All places that follow are still after these.
  if (activity_.empty()) {
    std::swap(keys_, more.keys_);
    activity_.swap(more.activity_);
    states_.swap(more.states_);
    return OkStatus();
  }
  const std::vector<uint32_t> groups = keys_.Merge(more.keys_);
  Grow();
  for (size_t i = 0; i < groups.size(); ++i) activity_[groups[i]].Add(more.activity_[i]);
  for (size_t i = 0; i < states_.size(); ++i) {
    if (states_[i] != nullptr) states_[i]->Merge(*more.states_[i], groups, base);
  }
  return budget.Check();
}

Status GroupTable::Close() {
  for (const std::unique_ptr<States>& states : states_) {
    if (states != nullptr) states->Close();
  }
  return OkStatus();
}

StatusOr<Table> GroupTable::Finish(const Plan& plan, const Budget& budget) const {
  const size_t groups = activity_.size();
  const size_t keys = plan.keys.size();
  std::vector<Value> results;
  results.reserve(groups * plan.aggregates.size());
  bool has_estimates = false;
  for (size_t i = 0; i < plan.aggregates.size(); ++i) {
    const States* states = states_[plan.state_owners[i]].get();
    has_estimates |= states != nullptr && states->has_estimates();
    for (size_t group = 0; group < groups; ++group) {
      RETURN_IF_ERROR(budget.CheckSometimes(results.size() + 1));
      results.push_back(states != nullptr ? states->Result(plan.aggregates[i], group)
                                          : Value::Integer(activity_[group].events));
    }
  }
  const auto value_at = [&](size_t group, size_t slot) -> const Value& {
    if (slot >= keys) return results[(slot - keys) * groups + group];
    const std::optional<size_t> name = plan.key_names[slot];
    return name ? results[*name * groups + group] : keys_.KeyOf(group, slot);
  };
  const auto stamp_at = [&](size_t group) { return RowStamp{activity_[group], group}; };
  ASSIGN_OR_RETURN(Table table, FinishStored(plan, {groups, value_at, stamp_at}, budget));
  table.has_estimates = has_estimates;
  return table;
}

void GroupTable::Store(ValueWriter& out) {
  keys_.Store(out);
  for (const Activity& one : activity_) {
    out.Signed(one.newest);
    out.Signed(one.events);
  }
  for (const std::unique_ptr<States>& states : states_) {
    if (states != nullptr) states->Store(out);
  }
}

void GroupTable::Load(ValueLoader& in) {
  keys_.Load(in);
  Grow();
  for (Activity& one : activity_) one = {in.Signed(), in.Signed()};
  for (const std::unique_ptr<States>& states : states_) {
    if (states != nullptr) states->Load(in);
  }
}

}  // namespace jfrview
