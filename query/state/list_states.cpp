#include "query/state/list_states.h"

#include <algorithm>

#include "base/lists.h"
#include "base/saturating.h"
#include "query/values/arithmetic.h"

namespace jfrview {
namespace {

void SortByStamp(std::vector<std::pair<Stamp, Value>>& values) {
  std::ranges::sort(values, {}, &std::pair<Stamp, Value>::first);
}

}  // namespace

void ListState::Merge(const Aggregate& /*aggregate*/, const ListState& later, uint64_t base) {
  for (const auto& [stamp, value] : later.values)
    values.emplace_back(Stamp{stamp.time, stamp.place + base}, value);
}

Value ListState::Result(const Aggregate& /*aggregate*/) const {
  std::vector<std::pair<Stamp, Value>> sorted = values;
  SortByStamp(sorted);
  std::vector<Value> items;
  items.reserve(sorted.size());
  for (auto& [stamp, value] : sorted) items.push_back(std::move(value));
  return items.empty() ? Value() : Value::List(std::move(items));
}

void ListState::Store(ValueWriter& out) const {
  out.Unsigned(values.size());
  for (const auto& [stamp, value] : values) {
    StoreStamp(stamp, out);
    out.Write(value);
  }
}

void ListState::Load(ValueLoader& in) {
  for (size_t left = in.Count(); left > 0 && in.ok(); --left) {
    const Stamp stamp = LoadStamp(in);
    values.emplace_back(stamp, in.Read());
  }
}

void DistinctState::Add(const Aggregate& aggregate, const Value& value, Stamp stamp) {
  if (value.is_null()) return;
  Stamp& known = values.try_emplace(value, stamp).first->second;
  known = aggregate.function == Aggregate::Function::kLast ? std::max(known, stamp)
                                                           : std::min(known, stamp);
}

void DistinctState::Merge(const Aggregate& aggregate, const DistinctState& later, uint64_t base) {
  for (const auto& [value, stamp] : later.values)
    Add(aggregate, value, {stamp.time, stamp.place + base});
}

Value DistinctState::Result(const Aggregate& aggregate) const {
  if (aggregate.function == Aggregate::Function::kCount) return Value::Unsigned(values.size());
  std::vector<std::pair<Stamp, Value>> sorted;
  sorted.reserve(values.size());
  for (const auto& [value, stamp] : values) sorted.emplace_back(stamp, value);
  SortByStamp(sorted);
  const Aggregate plain{.function = aggregate.function,
                        .argument = {.type = aggregate.argument.type},
                        .type = aggregate.type,
                        .fraction = aggregate.fraction,
                        .gap = aggregate.gap};
  // It has all values anyway, so it needs no sketch.
  if (plain.function == Aggregate::Function::kPercentile && !sorted.empty()) {
    std::vector<Value> all;
    all.reserve(sorted.size());
    for (auto& [stamp, value] : sorted) all.push_back(std::move(value));
    return Percentile(all, plain.fraction, plain.type);
  }
  const std::unique_ptr<States> state = States::For(plain);
  state->Resize(1);
  constexpr uint32_t kGroup[] = {0};
  for (const auto& [stamp, value] : sorted) state->Add(kGroup, {.values = {&value, 1}}, &stamp);
  state->Close();
  return state->Result(plain, 0);
}

void DistinctState::Store(ValueWriter& out) const {
  out.Unsigned(values.size());
  for (const auto& [value, stamp] : values) {
    StoreStamp(stamp, out);
    out.Write(value);
  }
}

void DistinctState::Load(ValueLoader& in) {
  for (size_t left = in.Count(); left > 0 && in.ok(); --left) {
    const Stamp stamp = LoadStamp(in);
    values.emplace(in.Read(), stamp);
  }
}

void RiseState::Add(const Aggregate& /*aggregate*/, const Value& value, Stamp stamp) {
  points.push_back({stamp.time, value});
  if (points.size() > 2 * kMostPoints) Coarsen();
}

// The steps become the shortest of which kMostPoints hold all values, whatever their order was.
void RiseState::Coarsen() {
  if (step_bits < 0 && points.size() <= kMostPoints) return;
  std::ranges::sort(points, {}, &TimedValue::time);
  for (step_bits = std::max<int64_t>(step_bits, 0);; ++step_bits) {
    size_t kept = 0;
    for (TimedValue& point : points) {
      if (kept == 0 || points[kept - 1].time >> step_bits != point.time >> step_bits) {
        std::swap(points[kept++], point);
      } else if (Compare(point.value, points[kept - 1].value) <= 0) {
        points[kept - 1] = point;
      }
    }
    points.resize(kept);
    if (kept <= kMostPoints) return;
  }
}

void RiseState::Merge(const Aggregate& /*aggregate*/, const RiseState& later, uint64_t /*base*/) {
  AddAll(points, later.points);
  step_bits = std::max(step_bits, later.step_bits);
  if (points.size() > 2 * kMostPoints) Coarsen();
}

Value RiseState::Result(const Aggregate& aggregate) const {
  if (points.empty()) return {};
  RiseState whole = *this;
  whole.Coarsen();
  const std::optional<Rise> rise = FindRise(whole.points);
  if (!rise) return {};
  const ValueType type = aggregate.argument.type;
  return aggregate.function == Aggregate::Function::kRise
             ? Calculate('-', rise->to, type, rise->from, type)
             : Value::Integer(rise->start);
}

void RiseState::Store(ValueWriter& out) const {
  out.Signed(step_bits);
  out.Unsigned(points.size());
  for (const auto& [time, value] : points) {
    out.Signed(time);
    out.Write(value);
  }
}

void RiseState::Load(ValueLoader& in) {
  step_bits = std::min<int64_t>(in.Signed(), 62);
  for (size_t left = in.Count(); left > 0 && in.ok(); --left)
    points.push_back({in.Signed(), in.Read()});
}

void RunState::Add(const Aggregate& aggregate, const Value& value, Stamp /*stamp*/) {
  runs.emplace_back(value.integer(), value.integer());
  if (runs.size() > 2 * joined + 64) Join(aggregate.gap);
}

void RunState::Join(int64_t gap) {
  std::ranges::sort(runs);
  joined = 0;
  for (const std::pair<int64_t, int64_t>& run : runs) {
    if (joined == 0 || SaturatingSubtract(run.first, runs[joined - 1].second) > gap) {
      runs[joined++] = run;
    } else {
      runs[joined - 1].second = std::max(runs[joined - 1].second, run.second);
    }
  }
  runs.resize(joined);
}

void RunState::Merge(const Aggregate& aggregate, const RunState& later, uint64_t /*base*/) {
  AddAll(runs, later.runs);
  if (runs.size() > 2 * joined + 64) Join(aggregate.gap);
}

// Of equally long ones, the latest.
Value RunState::Result(const Aggregate& aggregate) const {
  if (runs.empty()) return {};
  RunState whole = *this;
  whole.Join(aggregate.gap);
  const auto [first, last] = std::ranges::max(whole.runs, {}, [](const auto& run) {
    return std::pair(SaturatingSubtract(run.second, run.first), run.first);
  });
  return Value::Integer(aggregate.function == Aggregate::Function::kRunStart ? first : last);
}

void RunState::Store(ValueWriter& out) const {
  out.Unsigned(runs.size());
  for (const auto& [first, last] : runs) {
    out.Signed(first);
    out.Signed(last);
  }
}

void RunState::Load(ValueLoader& in) {
  for (size_t left = in.Count(); left > 0 && in.ok(); --left) {
    const int64_t first = in.Signed();
    runs.emplace_back(first, in.Signed());
  }
}

}  // namespace jfrview
