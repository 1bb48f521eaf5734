// What an aggregate has collected for each group. States pass over nulls, do not grow with the
// number of events unless their result does, and merge so that splitting the events changes
// nothing.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>

#include "query/plan/aggregate.h"
#include "query/state/value_codec.h"
#include "query/vector/vector.h"

namespace jfrview {

// Orders values: by time, and then as they are stored.
struct Stamp {
  friend auto operator<=>(const Stamp&, const Stamp&) = default;

  int64_t time = 0;
  uint64_t place = 0;
};

class States {
 public:
  static std::unique_ptr<States> For(const Aggregate& aggregate);
  static bool NeedStamps(const Aggregate& aggregate);

  virtual ~States() = default;

  // They never become fewer.
  virtual void Resize(size_t groups) = 0;
  // `values` and `stamps` have one for each of `groups`. `stamps` is read only if they NeedStamps.
  virtual void Add(std::span<const uint32_t> groups, const Vector& values, const Stamp* stamps) = 0;
  // False if no value with this stamp could change the result, which spares decoding it.
  virtual bool Wants(uint32_t /*group*/, Stamp /*stamp*/) const { return true; }
  // `later` is for the same aggregate, and is used up. `groups` gives the group here for each of
  // its own, and `base` is added to its places.
  virtual void Merge(States& later, std::span<const uint32_t> groups, uint64_t base) = 0;
  // Before Result.
  virtual void Close() {}

  // `aggregate` is any that shares the state.
  virtual Value Result(const Aggregate& aggregate, size_t group) const = 0;
  // Whether a result is from a sketch.
  virtual bool has_estimates() const { return false; }

  virtual void Store(ValueWriter& out) const = 0;
  // Into new ones, after Resize.
  virtual void Load(ValueLoader& in) = 0;
};

}  // namespace jfrview
