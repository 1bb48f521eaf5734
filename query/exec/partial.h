#pragma once

#include <cstdint>
#include <memory>

#include "base/budget.h"
#include "query/plan/plan.h"
#include "query/state/value_codec.h"
#include "query/values/table.h"
#include "query/vector/vector.h"

namespace jfrview {

class SpillFile;

// Takes the batches of one source of rows.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void Add(Rows rows) = 0;
};

// What a plan has collected from some of the events, such as those of one chunk: its groups, or
// its rows. It holds nothing of the chunk.
class Partial {
 public:
  // Borrows both. `spill` is null unless the plan may spill.
  static std::unique_ptr<Partial> For(const Plan& plan, std::shared_ptr<SpillFile> spill = nullptr);

  virtual ~Partial() = default;

  // Null if no row of the source can pass the filter. The sink borrows this and the source, and
  // must be gone before any other call.
  virtual std::unique_ptr<Sink> Connect(RowSource& source) = 0;
  // `later` is for the same plan, holds events that were stored after these, and is used up. `base`
  // is added to its places.
  virtual Status Merge(Partial& later, uint64_t base, const Budget& budget) = 0;
  // Whether no event that ends at `time` or later could change it.
  virtual bool IsSettledBefore(int64_t /*time*/) { return false; }

  // After the last event.
  virtual Status Close() = 0;
  // For any plan with the same fingerprint. Threads may call it at once.
  virtual StatusOr<Table> Finish(const Plan& plan, const Budget& budget) const = 0;

  // Of groups or rows.
  virtual size_t size() const = 0;
  // Not for one that has spilled.
  virtual void Store(ValueWriter& out) = 0;
  // Into a new one. If `in` fails, it is unusable.
  virtual void Load(ValueLoader& in) = 0;
};

}  // namespace jfrview
