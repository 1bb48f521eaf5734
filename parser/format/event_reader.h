#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/saturating.h"
#include "parser/format/byte_reader.h"
#include "parser/format/chunk.h"
#include "parser/format/datum.h"
#include "parser/format/strings.h"
#include "parser/format/varint_skip.h"

namespace jfrview {

// Reads events of one type in one chunk, each only as far as the last field that is needed.
class EventReader {
 public:
  EventReader(Chunk& chunk, const Type& type);

  // Says, before the first Load, that a field of the type will be read.
  void Need(const Field& field);

  // Makes `payload`, from a record of the chunk, the current event. False, and counted as damage,
  // if it is too short.
  [[gnu::always_inline]] bool Load(ByteReader payload) {
    payload_ = payload.rest();
    // Most events are varints alone, whose ends all show in one look at the top bits. That look
    // can take in the padding after the record.
    static_assert(ChunkBytes::kPadding >= 32);
    const uint32_t continued = TopBitsOf32(payload_.data());
    if (HasRunOfEight(continued)) return LoadFrom(0);
    // Past the 32 bytes, each further field seems to end one later.
    uint64_t ends = ~uint64_t{continued};
    size_t* start = starts_.data();
    for (const size_t* last = start + leading_varints_; start != last; ends &= ends - 1)
      *++start = __builtin_ctzll(ends) + 1;
    // A string that is null, empty or a key looks like one varint or two.
    size_t field = leading_varints_;
    for (; field < simple_fields_ && *start < 32; ++field, ends &= ends - 1) {
      if ((strings_ >> field & 1) != 0) {
        const uint8_t tag = payload_.data()[*start];
        if (tag > kPooledString) break;
        if (tag == kPooledString) ends &= ends - 1;
      }
      *++start = __builtin_ctzll(ends) + 1;
    }
    if (*start > std::min<size_t>(payload_.size(), 32)) return LoadFrom(0);
    return field + 1 == starts_.size() || LoadFrom(field);
  }

  // The chunk's start if the type has no time.
  [[gnu::always_inline]] int64_t StartTicks() const {
    return start_time_ != nullptr ? static_cast<int64_t>(VarintOf(*start_time_))
                                  : chunk_.header().start_ticks;
  }
  [[gnu::always_inline]] int64_t EndTicks() const {
    if (start_time_ == nullptr || duration_ == nullptr) return StartTicks();
    const auto duration = static_cast<int64_t>(VarintOf(*duration_));
    return SaturatingAdd(StartTicks(), std::max<int64_t>(duration, 0));
  }
  // In nanoseconds since 1970.
  [[gnu::always_inline]] int64_t EndTime() const { return chunk_.location().TimeOf(EndTicks()); }
  bool IsIn(TimeRange range) const { return range.Contains(chunk_.TimeInWindow(EndTime())); }

  Datum Get(const Field& field) const { return {chunk_, field, StartOf(field)}; }

  std::span<const uint8_t> BytesOf(const Field& field) const {
    return payload_.subspan(starts_[field.index], starts_[field.index + 1] - starts_[field.index]);
  }

  // Of a field that is one varint: an integer as it is stored, or a key that is not looked up.
  [[gnu::always_inline]] uint64_t VarintOf(const Field& field) const {
    return VarintAt(field.index);
  }
  [[gnu::always_inline]] uint64_t VarintAt(size_t field) const {
    const size_t* start = &starts_[field];
    return VarintOfLength(payload_.data() + start[0], start[1] - start[0]);
  }

  // Null if the type lacks it.
  const Field* start_time() const { return start_time_; }
  const Field* duration() const { return duration_; }

  std::span<const uint8_t> payload() const { return payload_; }
  Chunk& chunk() const { return chunk_; }
  const Type& type() const { return type_; }

 private:
  ByteReader StartOf(const Field& field) const {
    return ByteReader(payload_.subspan(starts_[field.index]));
  }
  const Field* NeedTicks(std::string_view name);
  bool LoadFrom(size_t field);

  Chunk& chunk_;
  const Type& type_;
  std::span<const uint8_t> payload_;
  // Of each needed field and those before it, and then the end of the last.
  std::vector<size_t> starts_ = {0};
  // How many of those fields are one varint each, from the first on. At most 32.
  size_t leading_varints_ = 0;
  // The same for those that are one varint or a string, and a bit for each string among them.
  size_t simple_fields_ = 0;
  uint32_t strings_ = 0;
  const Field* start_time_;
  const Field* duration_;
};

}  // namespace jfrview
