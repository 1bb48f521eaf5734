#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "parser/format/event_reader.h"

namespace jfrview {

// Collects events of one type in one chunk, and decodes them a field at a time. No event then waits
// for the one before it, so the processor works on several at once.
class EventBatch {
 public:
  static constexpr size_t kCapacity = 512;

  // Borrows both.
  EventBatch(Chunk& chunk, const Type& type);

  // Says, before the first Decode, that a field of the type will be read.
  void Need(const Field& field);

  // Copies a record of the chunk. True if it must be decoded before the next.
  [[gnu::always_inline]] bool Add(const Record& record) {
    const size_t size = record.payload.left();
    const size_t count = count_;
    const size_t at = starts_[count];
    // A copy of fixed length takes a few instructions. It runs into padding and spare room.
    std::memcpy(bytes_.get() + at, record.payload.position(), ChunkBytes::kPadding);
    if (size > ChunkBytes::kPadding) [[unlikely]]
      CopyWhole(record.payload.rest(), at);
    places_[count] = record.offset;
    starts_[count + 1] = at + size;
    count_ = count + 1;
    return count + 1 == kCapacity || at + size > kBytes;
  }
  bool empty() const { return count_ == 0; }

  // Gives the rows of the events that were added since the last call, which all that follows takes.
  // Those that are too short are left out, and counted as damage.
  std::span<const uint16_t> Decode();

  // When each ended, in nanoseconds since 1970.
  const int64_t* times() const { return times_.data(); }
  // The offset of each in the chunk.
  const uint64_t* places() const { return places_.data(); }
  // Of a field that is one varint: integers as they are stored, or keys.
  const uint64_t* VarintsOf(const Field& field) const { return columns_[field.index].get(); }
  // Of a string, as it is stored.
  std::string_view BytesOf(const Field& field, size_t row) const {
    const uint64_t* column = columns_[field.index].get();
    return {reinterpret_cast<const char*>(bytes_.get()) + column[row],
            column[kCapacity + row] - column[row]};
  }
  // For everything else. Valid until the next call.
  const EventReader& ReaderAt(size_t row) {
    reader_.Load(ByteReader({bytes_.get() + starts_[row], bytes_.get() + starts_[row + 1]}));
    return reader_;
  }
  Chunk& chunk() const { return reader_.chunk(); }
  const Type& type() const { return reader_.type(); }

 private:
  static constexpr size_t kBytes = 16 << 10;
  // A cursor can be one past the end, and read from there.
  static constexpr size_t kSpare = 2 * ChunkBytes::kPadding;

  void CopyWhole(std::span<const uint8_t> payload, size_t at);
  size_t DecodeAlike(size_t count, size_t& offset);
  void DecodeField(const Field& field, size_t count, size_t* cursors);
  void DecodeTimes(size_t count);

  EventReader reader_;
  size_t count_ = 0;
  // So many of `rows_` are their own places.
  size_t rows_in_order_ = 0;
  size_t room_ = 2 * kBytes;
  std::unique_ptr<uint8_t[]> bytes_;
  // By the field's index; null for one that is only skipped. A string has its starts, and then its
  // ends.
  std::vector<std::unique_ptr<uint64_t[]>> columns_;
  // None is initialised, as most types have a few events only.
  std::array<size_t, kCapacity + 1> starts_;
  std::array<uint64_t, kCapacity> places_;
  std::array<int64_t, kCapacity> times_;
  std::array<uint16_t, kCapacity> rows_;
};

}  // namespace jfrview
