#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "base/code_table.h"
#include "base/mutex.h"
#include "query/values/value.h"

namespace jfrview {

// The items of packed lists, such as all methods in the stack traces of a request. Threads may
// share it.
class ValuePool {
 public:
  // The same for equal values that also have the same qualifier.
  uint32_t CodeOf(const Value& value);

  // By code, for all codes that were given out before. It lasts as long as the pool.
  const Value* values() const { return values_.load(std::memory_order_acquire); }
  // The same for what a list needs to know of its items. These lie closer together than the items.
  struct Summary {
    size_t hash;
    size_t weight;
  };
  const Summary* summaries() const { return summaries_.load(std::memory_order_acquire); }
  size_t size() const {
    const MutexLock lock(mutex_);
    return codes_.size();
  }

 private:
  mutable Mutex mutex_;
  CodeTable codes_ ABSL_GUARDED_BY(mutex_);
  // The last is the current one. Other threads may still read the smaller ones before it.
  std::vector<std::pair<std::vector<Value>, std::vector<Summary>>> copies_ ABSL_GUARDED_BY(mutex_);
  std::atomic<const Value*> values_ = nullptr;
  std::atomic<const Summary*> summaries_ = nullptr;
};

}  // namespace jfrview
