#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "query/exec/partial.h"
#include "query/exec/spill.h"

namespace jfrview {

// Which rows a RowTable keeps. It borrows the expressions.
struct RowShape {
  // For a plan without groups.
  static RowShape Of(const Plan& plan);

  std::span<const Expression> columns;
  const std::optional<Expression>* filter = nullptr;
  // Empty if the rows stay as they come.
  std::optional<RowOrder> order;
  // Unless it is 0, a row is dropped if an earlier one has the same in so many columns.
  size_t distinct_columns = 0;
  // So many are put in order, and so many are kept.
  uint64_t limit = UINT64_MAX;
  uint64_t kept = UINT64_MAX;
};

// Rows, of which it drops those that a limit or DISTINCT rules out as they come.
class RowTable final : public Partial {
 public:
  // `spill` may be null.
  RowTable(RowShape shape, std::shared_ptr<SpillFile> spill);

  std::unique_ptr<Sink> Connect(RowSource& source) override;
  Status Merge(Partial& later, uint64_t base, const Budget& budget) override;
  bool IsSettledBefore(int64_t time) override;
  Status Close() override;
  StatusOr<Table> Finish(const Plan& plan, const Budget& budget) const override;
  size_t size() const override { return stamps_.size(); }
  void Store(ValueWriter& out) override;
  void Load(ValueLoader& in) override;

  // After Close. It has the first `columns` values of each row, and says nothing of its source.
  StatusOr<Table> ToTable(size_t columns, const Budget& budget) const;

 private:
  friend class RowSink;

  size_t width() const { return shape_.columns.size(); }
  bool drops_rows() const { return shape_.kept != UINT64_MAX || shape_.distinct_columns != 0; }
  // After rows were added.
  void Bound();
  void Compact();
  void Spill();

  RowShape shape_;
  // Row after row.
  std::vector<Value> values_;
  std::vector<RowStamp> stamps_;
  // So many rows were left by the last Compact. If they are all that are kept, a row after the last
  // of them is of no use.
  size_t compacted_ = 0;
  std::optional<int64_t> newest_;

  std::shared_ptr<SpillFile> spill_;
  // About the memory of the rows, if it may spill.
  size_t bytes_ = 0;
  std::vector<SpilledRun> runs_;
  Status spilled_;
};

}  // namespace jfrview
