#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "parser/byte_reader.h"
#include "parser/chunk.h"
#include "parser/datum.h"

namespace jfrview {

// Reads events of one type in one chunk, each only as far as the last field that is needed.
class EventReader {
 public:
  EventReader(Chunk& chunk, const Type& type);

  // Says, before the first Load, that a field of the type will be read.
  void Need(const Field& field);

  // Makes `payload` the current event. False, and counted as damage, if it is too short.
  bool Load(ByteReader payload);

  // In nanoseconds since 1970; the chunk's start if the type has no time.
  int64_t EndTime() const;
  // The chunk's start if the type has no time.
  int64_t StartTicks() const;
  int64_t EndTicks() const;

  Origin origin() const { return chunk_.origin(); }

  Datum Get(const Field& field) const { return {chunk_, field, StartOf(field)}; }
  // The key of a pooled field, which is not looked up.
  uint64_t KeyOf(const Field& field) const { return StartOf(field).Varint(); }

  const Type& type() const { return type_; }
  const Metadata& metadata() const { return chunk_.metadata(); }

 private:
  size_t IndexOf(const Field& field) const { return &field - type_.fields.data(); }
  ByteReader StartOf(const Field& field) const {
    return ByteReader(payload_.subspan(starts_[IndexOf(field)]));
  }
  const Field* NeedTicks(std::string_view name);

  Chunk& chunk_;
  const Type& type_;
  std::span<const uint8_t> payload_;
  std::vector<size_t> starts_;
  const Field* start_time_;
  const Field* duration_;
};

}  // namespace jfrview
