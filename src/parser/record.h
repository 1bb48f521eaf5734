#pragma once

#include <cstdint>
#include <optional>

#include "parser/byte_reader.h"

namespace jfrview {

// After its header, a chunk is a row of these.
struct Record {
  static constexpr uint64_t kMetadata = 0;
  static constexpr uint64_t kCheckpoint = 1;

  // One of the above, or the id of an event type.
  uint64_t type_id;
  // Ends where the record does, so that no value can run into the next one.
  ByteReader payload;
};

// Empty if the record's size is too small or too large. Otherwise `in` has moved past it.
inline std::optional<Record> TakeRecord(ByteReader& in) {
  ByteReader prefix = in;
  const uint64_t size = prefix.Varint();
  const uint64_t type_id = prefix.Varint();
  const size_t prefix_size = in.left() - prefix.left();
  if (!prefix.ok() || size < prefix_size || size > in.left()) return std::nullopt;
  return Record{type_id, ByteReader(in.Take(size).subspan(prefix_size))};
}

}  // namespace jfrview
