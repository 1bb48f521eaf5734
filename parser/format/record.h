#pragma once

#include <array>
#include <cstdint>

#include "parser/format/byte_reader.h"

namespace jfrview {

// After its header, a chunk is a row of these.
struct Record {
  static constexpr uint64_t kMetadata = 0;
  static constexpr uint64_t kCheckpoint = 1;

  // One of the above, or the id of an event type.
  uint64_t type_id;
  // Ends where the record does, so that no value can run into the next one.
  ByteReader payload;
  // Of the whole record, in its chunk.
  uint64_t offset;
  uint64_t size;
};

// The two numbers with which a record starts.
struct RecordPrefix {
  static constexpr size_t kLongest = 18;

  // Reads up to kLongest bytes.
  [[gnu::always_inline]] static RecordPrefix At(const uint8_t* at) {
    // The size takes one byte, or is padded to four.
    uint64_t size = at[0];
    size_t length = 1;
    if (size >= 0x80 && (WordAt(at) & 0x80808080) == 0x00808080) {
      size = VarintOfLength(at, 4);
      length = 4;
    }
    // With no branch on the length of the id, which changes from one event to the next.
    const uint8_t* id = at + length;
    const uint64_t long_id = id[0] >> 7;
    if (id[-1] < 0x80 && (id[0] & id[1]) < 0x80)
      return {size, (id[0] & 0x7FU) | id[1] * long_id << 7, length + 1 + long_id};
    ByteReader in({at, kLongest});
    size = in.Varint();
    const uint64_t type_id = in.Varint();
    return {size, type_id, kLongest - in.left()};
  }

  // Of the whole record.
  uint64_t size;
  uint64_t type_id;
  size_t length;
};

// The type ids that a reader has no use for.
class UnwantedIds {
 public:
  // Those of one or two bytes.
  static constexpr size_t kMostIds = 1 << 14;

  void Add(uint64_t id) {
    if (id < kMostIds) unwanted_[id] = true;
  }
  // False for an id that is too large to be added.
  bool Has(uint64_t id) const { return id < kMostIds && unwanted_[id]; }

  // Calls visit(const Record&) for the wanted records from `at` on, while they are small and start
  // before `stop`, and gives where it has come. `bytes` start at `offset` in their chunk, and must
  // be readable up to kReach past `stop`.
  static constexpr size_t kReach = 132;
  template <typename Visit>
  [[gnu::always_inline]] size_t VisitSmall(const uint8_t* bytes, size_t at, size_t stop,
                                           uint64_t offset, Visit& visit) const {
    while (at < stop) {
      const uint8_t* record = bytes + at;
      __builtin_prefetch(stop - at > 1024 ? record + 1024 : record);
      const uint32_t word = WordAt(record);
      const uint32_t size = word & 0xFF;
      const uint32_t is_long = word >> 15 & 1;
      const uint32_t id = (word >> 8 & 0x7F) | (word >> 9 & 0x7F80 & -is_long);
      if (size - 3 >= 0x80 - 3 || id >= kMostIds) break;
      if (!unwanted_[id])
        visit(Record{id, ByteReader({record + 2 + is_long, record + size}), offset + at, size});
      at += size;
    }
    return at;
  }

 private:
  std::array<bool, kMostIds> unwanted_{};
};

}  // namespace jfrview
