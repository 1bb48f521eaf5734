#include "parser/format/key_table.h"

#include <algorithm>
#include <new>

namespace jfrview {

KeyTable::Page* KeyTable::FindScattered(uint64_t number) const {
  const auto found = scattered_.find(number);
  return found != scattered_.end() ? found->second : nullptr;
}

KeyTable::Page& KeyTable::AddPage(uint64_t number, Arena& arena) {
  // Most pools have a page or two.
  constexpr size_t kPagesBeforeRun = 8;
  // Keys come in no order within a checkpoint.
  constexpr uint64_t kLeeway = 256;
  Page* page = new (arena.Allocate(sizeof(Page))) Page{};
  if (run_.empty() && scattered_.size() == kPagesBeforeRun) run_start_ = number - kLeeway;
  const uint64_t place = number - run_start_;
  if (scattered_.size() < kPagesBeforeRun || place >= 2 * kLeeway + 8 * pages_in_run_) {
    scattered_.emplace(number, page);
  } else {
    run_.resize(std::max<size_t>(run_.size(), place + 1));
    run_[place] = page;
    ++pages_in_run_;
  }
  return *page;
}

std::vector<uint64_t> KeyTable::Keys() const {
  std::vector<uint64_t> keys;
  const auto add = [&](uint64_t number, const Page* page) {
    for (uint64_t slot = 0; page != nullptr && slot < kPageSize; ++slot) {
      const uint64_t key = number * kPageSize + slot;
      if ((*page)[slot] != nullptr)
        keys.push_back((number & kShifted) != 0 ? key << 16 | common_ending_ : key);
    }
  };
  for (const auto& [number, page] : scattered_) add(number, page);
  for (size_t i = 0; i < run_.size(); ++i) add(run_start_ + i, run_[i]);
  return keys;
}

size_t KeyTable::MemoryUsed() const {
  return run_.capacity() * sizeof(void*) +
         scattered_.capacity() * (sizeof(*scattered_.begin()) + 1);
}

}  // namespace jfrview
