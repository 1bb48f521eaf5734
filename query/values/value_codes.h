#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/code_table.h"
#include "query/values/value.h"

namespace jfrview {

// Numbers distinct values from 0, in the order in which they come.
class ValueCodes {
 public:
  std::span<const Value> values() const { return values_; }

  [[gnu::always_inline]] uint32_t CodeOf(const Value& value) {
    const size_t hash = value.Hash();
    const uint32_t code = table_.Find(hash, [&](uint32_t one) { return values_[one] == value; });
    if (code != CodeTable::kNone) return code;
    values_.push_back(value);
    return table_.Add(hash);
  }

  // For value_at(0) to value_at(count - 1), whose cache misses then overlap.
  template <typename ValueAt>
  void CodesOf(size_t count, const ValueAt& value_at, uint32_t* codes) {
    constexpr size_t kAtOnce = 32;
    for (size_t from = 0; from < count; from += kAtOnce) {
      const size_t to = std::min(from + kAtOnce, count);
      if (table_.is_large()) Prefetch(from, to, value_at);
      for (size_t i = from; i < to; ++i) codes[i] = CodeOf(value_at(i));
    }
  }

 private:
  template <typename ValueAt>
  void Prefetch(size_t from, size_t to, const ValueAt& value_at) const {
    for (size_t i = from; i < to; ++i) value_at(i).Prefetch();
    for (size_t i = from; i < to; ++i) table_.Prefetch(value_at(i).Hash());
    for (const bool is_second_step : {false, true}) {
      for (size_t i = from; i < to; ++i) {
        const uint32_t code = table_.Guess(value_at(i).Hash());
        if (code == CodeTable::kNone) continue;
        if (is_second_step) values_[code].Prefetch();
        __builtin_prefetch(&values_[code]);
      }
    }
  }

  CodeTable table_;
  std::vector<Value> values_;
};

}  // namespace jfrview
