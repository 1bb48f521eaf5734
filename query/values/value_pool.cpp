#include "query/values/value_pool.h"

namespace jfrview {

uint32_t ValuePool::CodeOf(const Value& value) {
  const MutexLock lock(mutex_);
  const Value* known = values();
  const uint32_t code = codes_.Find(value.Hash(), [&](uint32_t one) {
    return known[one] == value && known[one].qualifier() == value.qualifier();
  });
  if (code != CodeTable::kNone) return code;
  if (copies_.empty() || copies_.back().size() == copies_.back().capacity()) {
    std::vector<Value> larger;
    larger.reserve(2 * size_t{codes_.size()} + 64);
    larger.insert(larger.end(), known, known + codes_.size());
    values_.store(copies_.emplace_back(std::move(larger)).data(), std::memory_order_release);
  }
  copies_.back().push_back(value);
  return codes_.Add(value.Hash());
}

}  // namespace jfrview
