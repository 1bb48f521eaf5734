// Numbering distinct things from 0, in the order in which they come. The engine does this for each
// event, where Abseil's tables take twice as long and cannot be prefetched by a hash.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/hash/hash.h>

namespace jfrview {

// It holds only hashes. Its user keeps the things, by their codes.
class CodeTable {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t size() const { return size_; }

  // kNone if there is none for which is_it(code) holds.
  template <typename IsIt>
  [[gnu::always_inline]] uint32_t Find(uint64_t hash, const IsIt& is_it) const {
    const auto tag = static_cast<uint32_t>(hash);
    for (size_t at = tag & mask_;; at = (at + 1) & mask_) {
      const Slot slot = slots_[at];
      if (slot.code == kNone || (slot.tag == tag && is_it(slot.code))) return slot.code;
    }
  }

  // The code for something that Find has not found.
  [[gnu::noinline]] uint32_t Add(uint64_t hash) {
    if (2 * (size_t{size_} + 1) > slots_.size()) Grow();
    Put({static_cast<uint32_t>(hash), size_});
    return size_++;
  }

  void Prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[hash & mask_]); }
  // The code that Find would ask about first, or kNone.
  uint32_t Guess(uint64_t hash) const {
    return Find(hash, [](uint32_t /*code*/) { return true; });
  }
  // Whether lookups would miss the processor's cache.
  bool is_large() const { return size_ > 4000; }

 private:
  struct Slot {
    uint32_t tag = 0;
    uint32_t code = kNone;
  };

  void Put(Slot slot) {
    size_t at = slot.tag & mask_;
    while (slots_[at].code != kNone) at = (at + 1) & mask_;
    slots_[at] = slot;
  }
  void Grow() {
    std::vector<Slot> old(slots_.size() * (slots_.size() < 4096 ? 8 : 2));
    old.swap(slots_);
    mask_ = slots_.size() - 1;
    for (const Slot slot : old) {
      if (slot.code != kNone) Put(slot);
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(2);
  size_t mask_ = 1;
  uint32_t size_ = 0;
};

[[gnu::always_inline]] inline uint64_t MixBits(uint64_t bits) {
  const __uint128_t product = __uint128_t{bits} * 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// For 64-bit keys.
class KeyCodes {
 public:
  uint32_t size() const { return table_.size(); }
  uint64_t key(uint32_t code) const { return keys_[code]; }

  [[gnu::always_inline]] uint32_t Find(uint64_t key) const {
    return table_.Find(HashOf(key), [&](uint32_t code) { return keys_[code] == key; });
  }
  [[gnu::always_inline]] uint32_t CodeOf(uint64_t key) {
    const uint32_t code = Find(key);
    return code != CodeTable::kNone ? code : Add(key);
  }
  [[gnu::noinline]] uint32_t Add(uint64_t key) {
    keys_.push_back(key);
    return table_.Add(HashOf(key));
  }

  bool is_large() const { return table_.is_large(); }
  void Prefetch(uint64_t key) const { table_.Prefetch(HashOf(key)); }

  // For key_at(0) to key_at(count - 1).
  template <typename KeyAt>
  void CodesOf(size_t count, const KeyAt& key_at, uint32_t* codes) {
    for (size_t i = 0; table_.is_large() && i < count; ++i) table_.Prefetch(HashOf(key_at(i)));
    for (size_t i = 0; i < count; ++i) codes[i] = CodeOf(key_at(i));
  }

 private:
  uint64_t HashOf(uint64_t key) const { return MixBits(key ^ seed_); }

  CodeTable table_;
  std::vector<uint64_t> keys_;
  // So that no file can be made to collide.
  uint64_t seed_ = absl::HashOf(0);
};

}  // namespace jfrview
