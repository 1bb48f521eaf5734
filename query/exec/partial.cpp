#include "query/exec/partial.h"

#include "query/exec/group_table.h"
#include "query/exec/row_table.h"

namespace jfrview {

std::unique_ptr<Partial> Partial::For(const Plan& plan, std::shared_ptr<SpillFile> spill) {
  if (plan.grouped) return std::make_unique<GroupTable>(plan);
  return std::make_unique<RowTable>(RowShape::Of(plan),
                                    plan.may_spill ? std::move(spill) : nullptr);
}

}  // namespace jfrview
