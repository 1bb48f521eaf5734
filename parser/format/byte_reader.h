#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "parser/format/varint_skip.h"

namespace jfrview {

// The number in up to eight bytes of a varint, of which the others are zero.
[[gnu::always_inline]] inline uint64_t JoinSevenBitGroups(uint64_t word) {
  word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
  word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
  return (word & 0x0FFFFFFF) | (word & 0x0FFFFFFF00000000) >> 4;
}

inline uint64_t WordAt(const uint8_t* at) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

// For a varint that is known to have 1 to 9 bytes. It reads eight at least.
[[gnu::always_inline]] inline uint64_t VarintOfLength(const uint8_t* at, size_t length) {
  if (length == 1) return *at;
  if (length == 9) return JoinSevenBitGroups(WordAt(at)) | uint64_t{at[8]} << 56;
  return JoinSevenBitGroups(WordAt(at) & UINT64_MAX >> (64 - 8 * length));
}

// Reads a recording's raw bytes. It borrows them, and never reads outside
// them. A read past the end gives zero and makes ok() false for good, so a caller may read a whole
// structure and check once.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(std::span<const uint8_t> bytes)
      : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  bool ok() const { return at_ != nullptr; }
  size_t left() const { return end_ - at_; }
  const uint8_t* position() const { return at_; }
  std::span<const uint8_t> rest() const { return {at_, end_}; }

  void Fail() { at_ = end_ = nullptr; }

  uint8_t Byte() {
    if (at_ != end_) return *at_++;
    Fail();
    return 0;
  }

  // Empty if fewer than `count` bytes are left.
  [[gnu::always_inline]] std::span<const uint8_t> Take(uint64_t count) {
    if (count > left()) {
      Fail();
      return {};
    }
    at_ += count;
    return {at_ - count, at_};
  }

  uint64_t BigEndian(size_t width) {
    uint64_t value = 0;
    for (const uint8_t byte : Take(width)) value = value << 8 | byte;
    return value;
  }

  // Seven bits a byte, lowest first. Unlike in protobuf, a ninth byte gives all its eight bits.
  [[gnu::always_inline]] uint64_t Varint() {
    if (left() < 9) return VarintNearEnd();
    if (*at_ < 0x80) return *at_++;
    uint64_t word = WordAt(at_);
    const uint64_t ends = ~word & kTopBits;
    uint64_t ninth = 0;
    if (ends == 0) {
      ninth = at_[8];
      at_ += 9;
    } else {
      word &= ends ^ (ends - 1);
      at_ += std::countr_zero(ends) / 8 + 1;
    }
    return JoinSevenBitGroups(word) | ninth << 56;
  }

  // The number of items that follow. Fails if even one byte for each is not there.
  [[gnu::always_inline]] uint64_t Count() {
    const uint64_t count = Varint();
    if (count <= left()) return count;
    Fail();
    return 0;
  }

  [[gnu::always_inline]] void SkipVarints(uint64_t count) {
    if (count > kShortRun) {
      at_ = SkipManyVarints(at_, end_, count);
      if (at_ == nullptr) Fail();
      return;
    }
    for (; count > 0; --count) {
      if (left() < 9) {
        VarintNearEnd();
      } else {
        // With no end in eight bytes, countr_zero gives 64, and so the right length of nine.
        at_ += std::countr_zero(~WordAt(at_) & kTopBits) / 8 + 1;
      }
    }
  }

 private:
  static constexpr uint64_t kTopBits = 0x8080808080808080;
  static constexpr uint64_t kShortRun = 4;

  [[gnu::always_inline]] uint64_t VarintNearEnd() {
    uint64_t value = 0;
    for (int shift = 0; at_ != end_; shift += 7) {
      const uint8_t byte = *at_++;
      value |= static_cast<uint64_t>(byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
    Fail();
    return 0;
  }

  // Both null after a failure. With no third member, a reader travels in two registers.
  const uint8_t* at_ = nullptr;
  const uint8_t* end_ = nullptr;
};

}  // namespace jfrview
