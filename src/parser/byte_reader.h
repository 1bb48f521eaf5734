#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace jfrview {

// The one place that touches a recording's raw bytes. It borrows them, and never reads outside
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
  std::span<const uint8_t> Take(uint64_t count) {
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
    uint64_t word = PeekWord();
    const uint64_t ends = ~word & kTopBits;
    uint64_t ninth = 0;
    if (ends == 0) {
      ninth = at_[8];
      at_ += 9;
    } else {
      word &= ends ^ (ends - 1);
      at_ += std::countr_zero(ends) / 8 + 1;
    }
    word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
    word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
    return (word & 0x0FFFFFFF) | (word & 0x0FFFFFFF00000000) >> 4 | ninth << 56;
  }

  // The number of items that follow. Fails if even one byte for each is not there.
  uint64_t Count() {
    const uint64_t count = Varint();
    if (count <= left()) return count;
    Fail();
    return 0;
  }

  [[gnu::always_inline]] void SkipVarints(uint64_t count) {
    if (count > kShortRun) {
      SkipManyVarints(count);
      return;
    }
    for (; count > 0; --count) {
      if (left() < 9) {
        VarintNearEnd();
      } else {
        // With no end in eight bytes, countr_zero gives 64, and so the right length of nine.
        at_ += std::countr_zero(~PeekWord() & kTopBits) / 8 + 1;
      }
    }
  }

 private:
  static constexpr uint64_t kTopBits = 0x8080808080808080;
  static constexpr uint64_t kShortRun = 4;

  uint64_t PeekWord() const {
    static_assert(std::endian::native == std::endian::little);
    uint64_t word = 0;
    std::memcpy(&word, at_, sizeof word);
    return word;
  }

  uint64_t VarintNearEnd() {
    uint64_t value = 0;
    for (int shift = 0; at_ != end_; shift += 7) {
      const uint8_t byte = *at_++;
      value |= static_cast<uint64_t>(byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
    Fail();
    return 0;
  }

  void SkipManyVarints(uint64_t count);

  // Both null after a failure. With no third member, a reader travels in two registers.
  const uint8_t* at_ = nullptr;
  const uint8_t* end_ = nullptr;
};

}  // namespace jfrview
