#pragma once

#include <memory>
#include <vector>

#include "query/exec/group_keys.h"
#include "query/exec/partial.h"
#include "query/state/states.h"

namespace jfrview {

// For a plan with groups.
class GroupTable final : public Partial {
 public:
  explicit GroupTable(const Plan& plan);

  std::unique_ptr<Sink> Connect(RowSource& source) override;
  Status Merge(Partial& later, uint64_t base, const Budget& budget) override;
  Status Close() override;
  StatusOr<Table> Finish(const Plan& plan, const Budget& budget) const override;
  size_t size() const override { return keys_.size(); }
  void Store(ValueWriter& out) override;
  void Load(ValueLoader& in) override;

 private:
  friend class GroupSink;

  void Grow();

  const Plan& plan_;
  GroupKeys keys_;
  // By group.
  std::vector<Activity> activity_;
  // By aggregate. Null for one that shares the state of another, or that `activity_` has.
  std::vector<std::unique_ptr<States>> states_;
};

}  // namespace jfrview
