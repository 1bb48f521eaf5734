#pragma once

#include <vector>

#include "query/state/states.h"

namespace jfrview {

inline void StoreStamp(Stamp stamp, ValueWriter& out) {
  out.Signed(stamp.time);
  out.Unsigned(stamp.place);
}

inline Stamp LoadStamp(ValueLoader& in) { return {in.Signed(), in.Unsigned()}; }

// The States of a `State` for each group. That has Add(aggregate, value, stamp), Merge(aggregate,
// later, base), Result(aggregate), Store(out) and Load(in), and may have Wants(aggregate, stamp).
template <typename State>
class StateColumn : public States {
 public:
  // Borrows it.
  explicit StateColumn(const Aggregate& aggregate) : aggregate_(aggregate) {}

  void Resize(size_t groups) override { states_.resize(groups); }

  void Add(std::span<const uint32_t> groups, const Vector& values, const Stamp* stamps) override {
    State* const states = states_.data();
    // MAX_BY takes a null too, so that several of them are from the same row.
    const bool takes_nulls = aggregate_.order.has_value();
    const auto stamp = [&](size_t i) { return stamps != nullptr ? stamps[i] : Stamp(); };
    if (values.shape == Vector::Shape::kIntegers && !takes_nulls) {
      for (size_t i = 0; i < groups.size(); ++i) {
        if (values.integers[i] != Vector::kNull)
          states[groups[i]].Add(aggregate_, Value::Integer(values.integers[i]), stamp(i));
      }
      return;
    }
    Value scratch;
    for (size_t i = 0; i < groups.size(); ++i) {
      if (const Value& value = values.At(i, scratch); takes_nulls || !value.is_null())
        states[groups[i]].Add(aggregate_, value, stamp(i));
    }
  }

  bool Wants(uint32_t group, Stamp stamp) const override {
    if constexpr (requires { &State::Wants; }) return states_[group].Wants(aggregate_, stamp);
    return true;
  }

  void Merge(States& later, std::span<const uint32_t> groups, uint64_t base) override {
    std::vector<State>& more = static_cast<StateColumn&>(later).states_;
    for (size_t i = 0; i < more.size(); ++i) states_[groups[i]].Merge(aggregate_, more[i], base);
  }

  Value Result(const Aggregate& aggregate, size_t group) const override {
    return states_[group].Result(aggregate);
  }

  void Store(ValueWriter& out) const override {
    for (const State& state : states_) state.Store(out);
  }
  void Load(ValueLoader& in) override {
    for (State& state : states_) state.Load(in);
  }

 protected:
  std::vector<State>& states() { return states_; }
  const std::vector<State>& states() const { return states_; }

 private:
  const Aggregate& aggregate_;
  std::vector<State> states_;
};

}  // namespace jfrview
