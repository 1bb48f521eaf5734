#include "query/plan/rewrites.h"

#include <algorithm>

#include "base/lists.h"

namespace jfrview {
namespace {

void PutKeysInto(Expression& expression, const Plan& plan) {
  for (Expression& argument : expression.arguments) PutKeysInto(argument, plan);
  if (expression.slot != Expression::kNoSlot) expression = plan.keys[expression.slot];
}

}  // namespace

void NameThreadKeys(Plan& plan) {
  plan.key_names.resize(plan.keys.size());
  for (size_t i = 0; i < plan.keys.size(); ++i) {
    const Expression& key = plan.keys[i];
    bool has_thread = false;
    key.ForEachSlot(
        [&](size_t slot) { has_thread |= plan.inputs[slot].type.kind == Kind::kThread; });
    if (!has_thread || !key.type.is_textual() || i == plan.each_key) continue;
    plan.key_names[i] =
        AddIfNew(plan.aggregates,
                 {.function = Aggregate::Function::kLast, .argument = key, .type = key.type});
  }
}

void ShareStates(Plan& plan) {
  for (const Aggregate& aggregate : plan.aggregates) {
    const auto shares = [&](const Aggregate& other) { return other.SharesStateWith(aggregate); };
    plan.state_owners.push_back(std::ranges::find_if(plan.aggregates, shares) -
                                plan.aggregates.begin());
  }
}

void MakeKeysOfOutputs(Plan& plan) {
  std::vector<Expression> keys = plan.outputs;
  for (size_t i = 0; i < keys.size(); ++i) {
    PutKeysInto(keys[i], plan);
    plan.outputs[i] = Expression::Slot(i, keys[i].type);
  }
  plan.keys = std::move(keys);
}

void LimitFrames(size_t frames_shown, Plan& plan) {
  const auto is_computed = [](const Expression& expression) { return expression.op != Op::kNone; };
  const auto sorts_by_stack = [&](const Plan::SortKey& key) {
    return plan.outputs[key.output].type.kind == Kind::kStackTrace;
  };
  if (plan.grouped || plan.distinct ||
      std::any_of(plan.order.begin(), plan.order.end(), sorts_by_stack))
    return;
  for (Plan::Input& input : plan.inputs) input.max_frames = frames_shown;
  const auto need_all = [&](size_t slot) { plan.inputs[slot].max_frames = kAllFrames; };
  if (plan.filter) plan.filter->ForEachSlot(need_all);
  for (const Expression& key : plan.keys) {
    if (is_computed(key) || std::any_of(plan.outputs.begin(), plan.outputs.end(), is_computed))
      key.ForEachSlot(need_all);
  }
}

}  // namespace jfrview
