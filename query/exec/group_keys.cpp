#include "query/exec/group_keys.h"

#include <algorithm>
#include <array>

namespace jfrview {
namespace {

uint64_t PairOf(uint32_t group, uint32_t code) { return uint64_t{group} << 32 | code; }

}  // namespace

size_t GroupKeys::size() const {
  if (keys_.empty()) return 1;
  return keys_.size() == 1 ? keys_[0].values.values().size() : keys_.back().pairs.size();
}

const Value& GroupKeys::KeyOf(size_t group, size_t key) const {
  auto code = static_cast<uint32_t>(group);
  for (size_t last = keys_.size() - 1; last > key; --last) code = keys_[last].pairs.key(code) >> 32;
  if (key != 0) code = static_cast<uint32_t>(keys_[key].pairs.key(code));
  return keys_[key].values.values()[code];
}

void GroupKeys::Refine(size_t key, const uint32_t* codes, std::span<uint32_t> groups) {
  if (key == 0) {
    std::copy_n(codes, groups.size(), groups.begin());
    return;
  }
  keys_[key].pairs.CodesOf(
      groups.size(), [&](size_t i) { return PairOf(groups[i], codes[i]); }, groups.data());
}

std::vector<uint32_t> GroupKeys::Merge(const GroupKeys& later) {
  constexpr size_t kAtOnce = 64;
  std::vector<uint32_t> groups = {0};
  for (size_t key = 0; key < keys_.size(); ++key) {
    const std::span<const Value> values = later.keys_[key].values.values();
    std::vector<uint32_t> codes(values.size());
    keys_[key].values.CodesOf(
        values.size(), [&](size_t i) -> const Value& { return values[i]; }, codes.data());
    const KeyCodes& pairs = later.keys_[key].pairs;
    std::vector<uint32_t> refined(pairs.size());
    for (size_t from = 0; from < refined.size(); from += kAtOnce) {
      const auto own_pair = [&](size_t i) {
        const uint64_t pair = pairs.key(from + i);
        return PairOf(groups[pair >> 32], codes[static_cast<uint32_t>(pair)]);
      };
      keys_[key].pairs.CodesOf(std::min(kAtOnce, refined.size() - from), own_pair, &refined[from]);
    }
    groups = std::move(key == 0 ? codes : refined);
  }
  return groups;
}

void GroupKeys::Store(ValueWriter& out) const {
  for (const Key& key : keys_) {
    out.Unsigned(key.values.values().size());
    for (const Value& value : key.values.values()) out.Write(value);
    out.Unsigned(key.pairs.size());
    for (uint32_t i = 0; i < key.pairs.size(); ++i) {
      out.Unsigned(key.pairs.key(i) >> 32);
      out.Unsigned(static_cast<uint32_t>(key.pairs.key(i)));
    }
  }
}

void GroupKeys::Load(ValueLoader& in) {
  size_t groups = 0;
  for (Key& key : keys_) {
    const size_t values = in.Count();
    for (size_t i = 0; i < values && in.ok(); ++i) {
      if (key.values.CodeOf(in.Read()) != i) in.Fail();
    }
    const size_t pairs = in.Count();
    for (size_t i = 0; i < pairs && in.ok(); ++i) {
      const uint64_t group = in.Unsigned();
      const uint64_t code = in.Unsigned();
      if (group >= groups || code >= values || key.pairs.CodeOf(PairOf(group, code)) != i)
        in.Fail();
    }
    groups = &key == keys_.data() ? values : pairs;
  }
}

void KeyReader::Read(Rows rows, uint32_t* out) {
  const Vector vector = node_->Evaluate(rows);
  switch (vector.shape) {
    case Vector::Shape::kConstant:
      std::fill_n(out, rows.size(), codes_.CodeOf(vector.values[0]));
      return;
    case Vector::Shape::kIntegers:
      return ReadIntegers(vector.integers, rows.size(), out);
    case Vector::Shape::kCoded:
      return ReadCoded(vector, rows.size(), out);
    case Vector::Shape::kAny:
      return codes_.CodesOf(
          rows.size(), [&](size_t i) -> const Value& { return *vector.pointers[i]; }, out);
  }
}

void KeyReader::ReadCoded(const Vector& vector, size_t count, uint32_t* out) {
  constexpr uint32_t kPending = CodeTable::kNone - 1;
  by_code_.resize(vector.values.size(), CodeTable::kNone);
  uint32_t* const known = by_code_.data();
  uint32_t highest = 0;
  for (size_t i = 0; i < count; ++i) highest = std::max(highest, out[i] = known[vector.codes[i]]);
  if (highest != CodeTable::kNone) return;
  std::array<uint32_t, kBatchRows> unknown;
  size_t unknowns = 0;
  for (size_t i = 0; i < count; ++i) {
    if (known[vector.codes[i]] == CodeTable::kNone)
      known[unknown[unknowns++] = vector.codes[i]] = kPending;
  }
  codes_.CodesOf(
      unknowns, [&](size_t i) -> const Value& { return vector.values[unknown[i]]; }, out);
  for (size_t i = 0; i < unknowns; ++i) known[unknown[i]] = out[i];
  for (size_t i = 0; i < count; ++i) out[i] = known[vector.codes[i]];
}

// Times in buckets, and flags, come in long runs.
void KeyReader::ReadIntegers(const int64_t* integers, size_t count, uint32_t* out) {
  uint32_t code = 0;
  for (size_t i = 0; i < count; ++i) {
    if (i == 0 || integers[i] != integers[i - 1]) {
      const uint32_t known = integers_.CodeOf(integers[i]);
      if (known == by_integer_.size())
        by_integer_.push_back(codes_.CodeOf(Vector::ValueOf(integers[i])));
      code = by_integer_[known];
    }
    out[i] = code;
  }
}

}  // namespace jfrview
