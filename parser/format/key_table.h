#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/arena.h"

namespace jfrview {

// Maps the keys of a pool to pointers. Writers number their constants one after the other, so
// neighbouring keys share a page, and a run of pages needs no hashing. A plain hash table would be
// larger, and would miss the processor's cache twice for each lookup.
class KeyTable {
 public:
  // Null if there is none.
  [[gnu::always_inline]] const uint8_t* Find(uint64_t key) const {
    const Address address = AddressOf(key);
    const Page* page = FindPage(address.page);
    return page != nullptr ? (*page)[address.slot] : nullptr;
  }

  // Null until it is set. `arena` must last as long as the table.
  [[gnu::always_inline]] const uint8_t*& PlaceOf(uint64_t key, Arena& arena) {
    if (scattered_.empty()) common_ending_ = static_cast<uint16_t>(key);
    const Address address = AddressOf(key);
    Page* page = FindPage(address.page);
    return (page != nullptr ? *page : AddPage(address.page, arena))[address.slot];
  }

  bool has_any() const { return !scattered_.empty(); }
  // In no order.
  std::vector<uint64_t> Keys() const;

  // Apart from the arena.
  size_t MemoryUsed() const;

 private:
  static constexpr uint64_t kPageSize = 16;
  static constexpr uint64_t kShifted = uint64_t{1} << 63;
  using Page = std::array<const uint8_t*, kPageSize>;

  struct Address {
    uint64_t page;
    uint64_t slot;
  };

  // HotSpot numbers strings in the upper bits, and has the same 16 bits below for a whole chunk.
  Address AddressOf(uint64_t key) const {
    if (static_cast<uint16_t>(key) != common_ending_) return {key / kPageSize, key % kPageSize};
    return {(key >> 16) / kPageSize | kShifted, (key >> 16) % kPageSize};
  }

  [[gnu::always_inline]] Page* FindPage(uint64_t number) const {
    Page* page = number - run_start_ < run_.size() ? run_[number - run_start_] : nullptr;
    return page != nullptr ? page : FindScattered(number);
  }
  Page* FindScattered(uint64_t number) const;
  Page& AddPage(uint64_t number, Arena& arena);

  // By number, from run_start_ on.
  std::vector<Page*> run_;
  uint64_t run_start_ = 0;
  size_t pages_in_run_ = 0;
  absl::flat_hash_map<uint64_t, Page*> scattered_;
  uint16_t common_ending_ = 0;
};

}  // namespace jfrview
