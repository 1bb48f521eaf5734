#include "query/state/fixed_states.h"

#include <algorithm>
#include <cmath>

#include "base/saturating.h"
#include "query/values/arithmetic.h"
#include "query/values/statistics.h"

namespace jfrview {

void SumState::AddOther(const Value& value) {
  if (value.is_huge()) {
    whole += value.huge();
  } else {
    real += value.real();
    has_real = true;
  }
}

void SumState::Merge(const Aggregate& /*aggregate*/, const SumState& later, uint64_t /*base*/) {
  whole = static_cast<__int128>(static_cast<__uint128_t>(whole) + later.whole);
  real += later.real;
  count = SaturatingAdd(count, later.count);
  has_real |= later.has_real;
  has_largest |= later.has_largest;
}

Value SumState::Result(const Aggregate& aggregate) const {
  if (count <= 0) return {};
  const bool average = aggregate.function == Aggregate::Function::kAverage;
  if (aggregate.type.kind == Kind::kDuration) {
    if (has_largest) return Value::Integer(kIndefinite);
    const __int128 half = (whole < 0 ? -count : count) / 2;
    const __int128 nanos = average ? (whole + half) / count : whole;
    return Value::Integer(static_cast<int64_t>(std::clamp<__int128>(nanos, -INT64_MAX, INT64_MAX)));
  }
  if (!average && !has_real && whole == static_cast<int64_t>(whole))
    return Value::Integer(static_cast<int64_t>(whole));
  const double sum = static_cast<double>(whole) + static_cast<double>(real);
  return Value::Real(average ? sum / static_cast<double>(count) : sum);
}

void SumState::Store(ValueWriter& out) const {
  out.Signed(count);
  out.Unsigned(static_cast<uint64_t>(whole));
  out.Signed(static_cast<int64_t>(whole >> 64));
  out.Unsigned((has_real ? 1 : 0) | (has_largest ? 2 : 0));
  if (has_real) out.Real(real);
}

void SumState::Load(ValueLoader& in) {
  count = in.Signed();
  whole = in.Unsigned();
  whole |= static_cast<__int128>(in.Signed()) << 64;
  const uint64_t flags = in.Unsigned();
  has_real = (flags & 1) != 0;
  has_largest = (flags & 2) != 0;
  if (has_real) real = in.Real();
}

void DifferenceState::Add(const Aggregate& aggregate, const Value& value, Stamp stamp) {
  first.Add(aggregate, value, stamp);
  last.Add(aggregate, value, stamp);
  ++count;
}

void DifferenceState::Merge(const Aggregate& aggregate, const DifferenceState& later,
                            uint64_t base) {
  first.Merge(aggregate, later.first, base);
  last.Merge(aggregate, later.last, base);
  count += later.count;
}

Value DifferenceState::Result(const Aggregate& aggregate) const {
  const ValueType type = aggregate.argument.type;
  // One sample says nothing about a change.
  return count < 2 ? Value() : Calculate('-', last.value, type, first.value, type);
}

void DifferenceState::Store(ValueWriter& out) const {
  first.Store(out);
  last.Store(out);
  out.Unsigned(count);
}

void DifferenceState::Load(ValueLoader& in) {
  first.Load(in);
  last.Load(in);
  count = in.Unsigned();
}

void DeviationState::Add(const Aggregate& /*aggregate*/, const Value& value, Stamp /*stamp*/) {
  if (count++ == 0) origin = value.real();
  has_largest |= value.is_integer() && value.integer() == kIndefinite;
  const long double distance = value.real() - origin;
  sum += distance;
  squares += distance * distance;
}

void DeviationState::Merge(const Aggregate& /*aggregate*/, const DeviationState& later,
                           uint64_t /*base*/) {
  if (later.count == 0) return;
  if (count == 0) origin = later.origin;
  const long double shift = later.origin - origin;
  squares += later.squares + 2 * shift * later.sum + later.count * shift * shift;
  sum += later.sum + later.count * shift;
  count += later.count;
  has_largest |= later.has_largest;
}

Value DeviationState::Result(const Aggregate& aggregate) const {
  if (count == 0 || (has_largest && aggregate.type.kind == Kind::kDuration)) return {};
  const auto variance = static_cast<double>((squares - sum * sum / count) / count);
  return AmountOf(std::sqrt(variance < 0 ? 0 : variance), aggregate.type);
}

void DeviationState::Store(ValueWriter& out) const {
  out.Unsigned(count);
  out.Unsigned(has_largest ? 1 : 0);
  for (const long double number : {origin, sum, squares}) out.Real(number);
}

void DeviationState::Load(ValueLoader& in) {
  count = in.Unsigned();
  has_largest = in.Unsigned() != 0;
  for (long double* number : {&origin, &sum, &squares}) *number = in.Real();
}

}  // namespace jfrview
