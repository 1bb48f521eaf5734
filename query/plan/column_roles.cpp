#include "query/plan/column_roles.h"

#include <algorithm>

#include "base/lists.h"

namespace jfrview {
namespace {

using Role = Column::Role;

// Those that give an amount for amounts.
bool KeepsAmounts(Op op) {
  constexpr Op kOps[] = {Op::kAdd,      Op::kSubtract, Op::kNegate,
                         Op::kCoalesce, Op::kGreatest, Op::kLeast};
  return IsIn(kOps, op);
}

// Empty for a constant.
template <typename RoleOfSlot>
std::optional<Role> RoleOf(const Expression& expression, const RoleOfSlot& of_slot) {
  if (expression.slot != Expression::kNoSlot) return of_slot(expression.slot);
  std::optional<Role> role;
  for (const Expression& argument : expression.arguments) {
    const std::optional<Role> other = RoleOf(argument, of_slot);
    if (other && role && other != role) return std::max({*role, *other, Role::kLevel});
    if (other) role = other;
  }
  return role == Role::kAmount && !KeepsAmounts(expression.op) ? Role::kLevel : role;
}

}  // namespace

void AssignRoles(Plan& plan) {
  const auto of_input = [&](size_t slot) -> std::optional<Role> { return plan.inputs[slot].role; };
  const auto of_stored = [&](size_t slot) -> std::optional<Role> {
    if (slot < plan.keys.size())
      return plan.grouped ? Role::kKey : RoleOf(plan.keys[slot], of_input);
    if (slot - plan.keys.size() >= plan.aggregates.size()) return Role::kLevel;
    using enum Aggregate::Function;
    const Aggregate& aggregate = plan.aggregates[slot - plan.keys.size()];
    const bool adds_up = aggregate.function == kCount || aggregate.function == kSum;
    return adds_up && !aggregate.distinct ? Role::kAmount : Role::kLevel;
  };
  for (size_t i = 0; i < plan.columns.size(); ++i)
    plan.columns[i].role = RoleOf(plan.outputs[i], of_stored).value_or(Role::kDetail);
}

}  // namespace jfrview
