#include "query/state/percentile_states.h"

#include "base/lists.h"
#include "query/state/sketch.h"
#include "query/state/state_column.h"
#include "query/values/statistics.h"

namespace jfrview {
namespace {

// Numbers, in half the room of Values.
struct NumberList {
  size_t size() const { return integers.size() + reals.size() + others.size(); }

  void Add(const Value& value) {
    if (value.is_integer()) {
      integers.push_back(value.integer());
    } else if (value.is_huge() || value.is_object()) {
      others.push_back(value);
    } else {
      reals.push_back(value.real());
    }
  }

  void Append(const NumberList& more) {
    AddAll(integers, more.integers);
    AddAll(reals, more.reals);
    AddAll(others, more.others);
  }

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (const int64_t value : integers) visit(Value::Integer(value));
    for (const double value : reals) visit(Value::Real(value));
    for (const Value& value : others) visit(value);
  }

  std::vector<int64_t> integers;
  std::vector<double> reals;
  std::vector<Value> others;
};

struct PercentileState {
  uint64_t count() const { return exact.size() + (sketch != nullptr ? sketch->count() : 0); }

  void Add(const Aggregate& /*aggregate*/, const Value& value, Stamp /*stamp*/) {
    if (sketch != nullptr) {
      sketch->Add(value);
    } else {
      exact.Add(value);
    }
  }

  void MakeSketch() {
    if (sketch == nullptr) sketch = std::make_unique<Sketch>();
    std::exchange(exact, {}).ForEach([&](const Value& value) { sketch->Add(value); });
  }

  void Merge(const Aggregate& /*aggregate*/, const PercentileState& later, uint64_t /*base*/) {
    if (sketch == nullptr && later.sketch == nullptr) return exact.Append(later.exact);
    MakeSketch();
    later.exact.ForEach([&](const Value& value) { sketch->Add(value); });
    if (later.sketch != nullptr) sketch->Merge(*later.sketch);
  }

  Value Result(const Aggregate& aggregate) const {
    if (count() == 0) return {};
    if (sketch != nullptr) {
      const auto at_rank = [&](uint64_t rank) {
        const Value value = sketch->AtRank(rank);
        return value.is_integer() ? value : AmountOf(value.real(), aggregate.type);
      };
      return Percentile(count(), at_rank, aggregate.fraction, aggregate.type);
    }
    if (exact.integers.size() == exact.size()) {
      std::vector<int64_t> values = exact.integers;
      const auto at_rank = [&](uint64_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank - 1));
        return Value::Integer(values[rank - 1]);
      };
      return Percentile(count(), at_rank, aggregate.fraction, aggregate.type);
    }
    std::vector<Value> values;
    values.reserve(exact.size());
    exact.ForEach([&](const Value& value) { values.push_back(value); });
    return Percentile(values, aggregate.fraction, aggregate.type);
  }

  void Store(ValueWriter& out) const {
    out.Unsigned(exact.size());
    exact.ForEach([&](const Value& value) { out.Write(value); });
    out.Unsigned(sketch != nullptr ? 1 : 0);
    if (sketch != nullptr) sketch->Store(out);
  }

  void Load(ValueLoader& in) {
    for (size_t left = in.Count(); left > 0 && in.ok(); --left) exact.Add(in.Read());
    if (in.Unsigned() == 0) return;
    sketch = std::make_unique<Sketch>();
    sketch->Load(in);
  }

  NumberList exact;
  std::unique_ptr<Sketch> sketch;
};

// Both numbers only grow, so which groups end as sketches does not depend on when it looks.
class PercentileStates final : public StateColumn<PercentileState> {
 public:
  using StateColumn::StateColumn;

  void Add(std::span<const uint32_t> groups, const Vector& values, const Stamp* stamps) override {
    StateColumn::Add(groups, values, stamps);
    added_ += groups.size();
    if (added_ > kLeastValuesInSketch + states().size()) Close();
  }

  void Merge(States& later, std::span<const uint32_t> groups, uint64_t base) override {
    StateColumn::Merge(later, groups, base);
    Close();
  }

  void Close() override {
    added_ = 0;
    uint64_t all = 0;
    for (const PercentileState& state : states()) all += state.count();
    for (PercentileState& state : states()) {
      if (all > kMostExactValues && state.count() > kLeastValuesInSketch) state.MakeSketch();
    }
  }

  bool has_estimates() const override {
    return std::ranges::any_of(states(), [](const auto& state) { return state.sketch != nullptr; });
  }

 private:
  uint64_t added_ = 0;
};

}  // namespace

std::unique_ptr<States> MakePercentileStates(const Aggregate& aggregate) {
  return std::make_unique<PercentileStates>(aggregate);
}

}  // namespace jfrview
