#include "query/values/value_pool.h"

namespace jfrview {

uint32_t ValuePool::CodeOf(const Value& value) {
  const MutexLock lock(mutex_);
  const Value* known = values();
  const uint32_t code = codes_.Find(value.Hash(), [&](uint32_t one) {
    return known[one] == value && known[one].qualifier() == value.qualifier();
  });
  if (code != CodeTable::kNone) return code;
  const size_t count = codes_.size();
  if (copies_.empty() || count == copies_.back().first.capacity()) {
    auto& [more_values, more_summaries] = copies_.emplace_back();
    more_values.reserve(2 * count + 64);
    more_summaries.reserve(more_values.capacity());
    more_values.insert(more_values.end(), known, known + count);
    more_summaries.insert(more_summaries.end(), summaries(), summaries() + count);
    values_.store(more_values.data(), std::memory_order_release);
    summaries_.store(more_summaries.data(), std::memory_order_release);
  }
  copies_.back().first.push_back(value);
  copies_.back().second.push_back({value.Hash(), value.weight()});
  return codes_.Add(value.Hash());
}

}  // namespace jfrview
