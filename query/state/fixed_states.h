// The states of a few numbers or values. state_column.h says what their functions do.
#pragma once

#include "query/state/state_column.h"

namespace jfrview {

struct CountState {
  void Add(const Aggregate& /*aggregate*/, const Value& /*value*/, Stamp /*stamp*/) { ++count; }
  void Merge(const Aggregate& /*aggregate*/, const CountState& later, uint64_t /*base*/) {
    count += later.count;
  }
  Value Result(const Aggregate& /*aggregate*/) const { return Value::Unsigned(count); }
  void Store(ValueWriter& out) const { out.Unsigned(count); }
  void Load(ValueLoader& in) { count = in.Unsigned(); }

  uint64_t count = 0;
};

// For SUM and AVG.
struct SumState {
  [[gnu::always_inline]] void Add(const Aggregate& /*aggregate*/, const Value& value,
                                  Stamp /*stamp*/) {
    ++count;
    if (!value.is_integer()) return AddOther(value);
    whole += value.integer();
    if (value.integer() == kIndefinite) has_largest = true;
  }
  void AddOther(const Value& value);
  void Merge(const Aggregate& aggregate, const SumState& later, uint64_t base);
  Value Result(const Aggregate& aggregate) const;
  void Store(ValueWriter& out) const;
  void Load(ValueLoader& in);

  // Wide enough for any sum of 64-bit numbers.
  __int128 whole = 0;
  // Wide enough that the order of the values does not show in a double.
  long double real = 0;
  int64_t count = 0;
  bool has_real = false;
  bool has_largest = false;
};

// For MIN and MAX.
struct ExtremeState {
  [[gnu::always_inline]] void Add(const Aggregate& aggregate, const Value& value, Stamp /*stamp*/) {
    const std::weak_ordering order = Compare(value, best);
    if (best.is_null() || (aggregate.function == Aggregate::Function::kMin ? order < 0 : order > 0))
      best = value;
  }
  void Merge(const Aggregate& aggregate, const ExtremeState& later, uint64_t /*base*/) {
    if (!later.best.is_null()) Add(aggregate, later.best, {});
  }
  Value Result(const Aggregate& /*aggregate*/) const { return best; }
  void Store(ValueWriter& out) const { out.Write(best); }
  void Load(ValueLoader& in) { best = in.Read(); }

  Value best;
};

// For FIRST, LAST and MAX_BY.
template <bool kIsLast>
struct ChosenState {
  bool Wants(const Aggregate& /*aggregate*/, Stamp other) const {
    return !has_chosen || (kIsLast ? other >= stamp : other < stamp);
  }
  void Add(const Aggregate& aggregate, const Value& other, Stamp at) {
    if (Wants(aggregate, at)) *this = {other, at, true};
  }
  void Merge(const Aggregate& aggregate, const ChosenState& later, uint64_t base) {
    if (later.has_chosen) Add(aggregate, later.value, {later.stamp.time, later.stamp.place + base});
  }
  Value Result(const Aggregate& /*aggregate*/) const { return value; }
  void Store(ValueWriter& out) const {
    out.Unsigned(has_chosen ? 1 : 0);
    if (!has_chosen) return;
    out.Write(value);
    StoreStamp(stamp, out);
  }
  void Load(ValueLoader& in) {
    if (in.Unsigned() != 0) *this = {in.Read(), LoadStamp(in), true};
  }

  Value value;
  Stamp stamp;
  bool has_chosen = false;
};

struct DifferenceState {
  void Add(const Aggregate& aggregate, const Value& value, Stamp stamp);
  void Merge(const Aggregate& aggregate, const DifferenceState& later, uint64_t base);
  Value Result(const Aggregate& aggregate) const;
  void Store(ValueWriter& out) const;
  void Load(ValueLoader& in);

  ChosenState<false> first;
  ChosenState<true> last;
  uint64_t count = 0;
};

// Of the population. It sums the distances from its first value, which keeps large values that are
// close together from cancelling out.
struct DeviationState {
  void Add(const Aggregate& aggregate, const Value& value, Stamp stamp);
  void Merge(const Aggregate& aggregate, const DeviationState& later, uint64_t base);
  Value Result(const Aggregate& aggregate) const;
  void Store(ValueWriter& out) const;
  void Load(ValueLoader& in);

  long double origin = 0;
  long double sum = 0;
  long double squares = 0;
  uint64_t count = 0;
  bool has_largest = false;
};

}  // namespace jfrview
