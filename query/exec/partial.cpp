#include "query/exec/partial.h"

#include <absl/hash/hash.h>

namespace jfrview {
namespace {

size_t HashOfKeys(std::span<const Value> keys) {
  size_t hash = 0;
  for (const Value& key : keys) hash = absl::HashOf(hash ^ key.Hash());
  return hash;
}

}  // namespace

bool Partial::SameKeys::operator()(const Group& a, const Group& b) const {
  if (a.hash != b.hash) return false;
  // Abseil's assertions compare a new group with itself, before it has accumulators.
  if (a.row == b.row) return true;
  // Among many groups, each of these is a cache miss, which need not wait for the comparison.
  const size_t known = std::min(a.row, b.row);
  __builtin_prefetch(partial->activity_.data() + known);
  for (const Accumulator& accumulator : partial->AccumulatorsOf(known))
    __builtin_prefetch(&accumulator);
  for (const Value& key : partial->KeysOf(known)) key.Prefetch();
  return std::ranges::equal(partial->KeysOf(a.row), partial->KeysOf(b.row));
}

size_t Partial::RowFor(const Plan& plan, Row& event) {
  for (const Expression& key : plan.keys) keys_.push_back(key.Evaluate(event));
  return PlaceLastKeys();
}

void Partial::RowsFor(const Plan& plan, Row& event, std::vector<size_t>& rows) {
  std::vector<Value> keys;
  keys.reserve(key_count_);
  for (const Expression& key : plan.keys) keys.push_back(key.Evaluate(event));
  const size_t each = plan.each_key.value_or(0);
  const Value nothing;
  const std::span<const Value> items = keys[each].items();
  rows.clear();
  for (const Value& item : items.empty() ? std::span(&nothing, 1) : items) {
    for (size_t i = 0; i < key_count_; ++i) keys_.push_back(i == each ? item : keys[i]);
    rows.push_back(PlaceLastKeys());
  }
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
}

// The keys at the end of keys_ either start a row, or join the group that has them.
size_t Partial::PlaceLastKeys() {
  const size_t row = activity_.size();
  if (grouped_) {
    if (const auto [group, is_new] = groups_.insert({HashOfKeys(KeysOf(row)), row}); !is_new) {
      // The later of two equal keys has a renamed thread's newer name.
      for (size_t i = key_count_; i-- > 0; keys_.pop_back())
        keys_[group->row * key_count_ + i] = std::move(keys_.back());
      return group->row;
    }
  }
  activity_.emplace_back();
  for (size_t i = 0; i < aggregate_count_; ++i) accumulators_.emplace_back();
  return row;
}

Status Partial::Merge(const Plan& plan, const Partial& later, const Budget& budget) {
  for (size_t from = 0; from < later.activity_.size(); ++from) {
    RETURN_IF_ERROR(budget.CheckSometimes(from));
    // First the keys of a row further on, and some rows later their place among the groups.
    constexpr size_t kAhead = 6;
    if (from + 2 * kAhead < later.activity_.size() && grouped_) {
      for (const Value& key : later.KeysOf(from + 2 * kAhead)) key.Prefetch();
      groups_.prefetch({HashOfKeys(later.KeysOf(from + kAhead))});
    }
    for (const Value& key : later.KeysOf(from)) keys_.push_back(key);
    Accumulator* const accumulators = Touch(PlaceLastKeys(), later.activity_[from]);
    for (size_t i = 0; i < aggregate_count_; ++i)
      accumulators[i].Merge(plan.aggregates[i], later.AccumulatorsOf(from)[i]);
  }
  return OkStatus();
}

void Partial::Shrink() {
  groups_ = decltype(groups_)(0, {}, SameKeys{this});
  keys_.shrink_to_fit();
  accumulators_.shrink_to_fit();
  activity_.shrink_to_fit();
}

size_t Partial::MemoryUsed(size_t enough) const {
  size_t size = sizeof *this + keys_.capacity() * sizeof(Value) +
                accumulators_.capacity() * sizeof(Accumulator) +
                activity_.capacity() * sizeof(Activity) + groups_.capacity() * (sizeof(Group) + 1);
  for (size_t row = 0; row < activity_.size() && size <= enough; ++row) {
    for (const Value& key : KeysOf(row)) size += key.MemoryUsed();
    for (const Accumulator& accumulator : AccumulatorsOf(row)) size += accumulator.MemoryUsed();
  }
  return size;
}

}  // namespace jfrview
