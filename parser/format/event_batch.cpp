#include "parser/format/event_batch.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "parser/format/layout.h"

namespace jfrview {
namespace {

constexpr uint64_t kContinuations = 0x8080808080808080;

bool IsSingleString(const Field& field) {
  return !field.array && !field.pooled && field.type->encoding == Encoding::kString;
}

// With no end in eight bytes, countr_zero gives 64, and so the right length of nine.
[[gnu::always_inline]] inline size_t LengthOfVarint(uint64_t word) {
  return std::countr_zero(~word & kContinuations) / 8 + 1;
}

// Whether it has a length of one byte, and then so many bytes. It reads up to 34.
[[gnu::always_inline]] inline bool IsShortText(const uint8_t* string) {
  if (string[0] == kUtf16String)
    return string[1] <= 32 && (TopBitsOf32(string + 2) & ((uint64_t{1} << string[1]) - 1)) == 0;
  return string[0] <= kLatin1String && string[1] < 0x80;
}

// No cursor gets past `limit`.
void SkipVarintColumn(const uint8_t* bytes, size_t limit, std::span<size_t> cursors) {
  for (size_t& at : cursors) at = std::min(at + LengthOfVarint(WordAt(bytes + at)), limit);
}

void ReadVarintColumn(const uint8_t* bytes, size_t limit, std::span<size_t> cursors,
                      uint64_t* column) {
  for (size_t i = 0; i < cursors.size(); ++i) {
    const size_t at = cursors[i];
    const uint64_t word = WordAt(bytes + at);
    const uint64_t ends = ~word & kContinuations;
    if (ends == 0) [[unlikely]] {
      column[i] = VarintOfLength(bytes + at, 9);
      cursors[i] = std::min(at + 9, limit);
      continue;
    }
    column[i] = JoinSevenBitGroups(word & (ends ^ (ends - 1)));
    cursors[i] = std::min(at + __builtin_ctzll(ends) / 8 + 1, limit);
  }
}

void ReadAlikeVarints(const uint8_t* bytes, size_t length, std::span<const size_t> starts,
                      uint64_t* column) {
  const uint64_t mask = UINT64_MAX >> (64 - 8 * length);
  if (length <= 2) {
    for (const size_t start : starts) {
      const uint64_t word = WordAt(bytes + start) & mask;
      *column++ = (word & 0x7F) | (word >> 8) << 7;
    }
  } else {
    for (const size_t start : starts) *column++ = JoinSevenBitGroups(WordAt(bytes + start) & mask);
  }
}

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the arrays are written before use.
EventBatch::EventBatch(Chunk& chunk, const Type& type)
    : reader_(chunk, type), bytes_(std::make_unique_for_overwrite<uint8_t[]>(room_ + kSpare)) {
  starts_[0] = 0;
  for (const Field* field : {reader_.start_time(), reader_.duration()}) {
    if (field != nullptr) Need(*field);
  }
}

void EventBatch::Need(const Field& field) {
  reader_.Need(field);
  columns_.resize(std::max(columns_.size(), field.index + 1));
  if (columns_[field.index] != nullptr || (!IsOneVarint(field) && !IsSingleString(field))) return;
  columns_[field.index] =
      std::make_unique_for_overwrite<uint64_t[]>(IsOneVarint(field) ? kCapacity : 2 * kCapacity);
}

void EventBatch::CopyWhole(std::span<const uint8_t> payload, size_t at) {
  if (at + payload.size() > room_) {
    room_ = kBytes + payload.size();
    auto larger = std::make_unique_for_overwrite<uint8_t[]>(room_ + kSpare);
    std::memcpy(larger.get(), bytes_.get(), at);
    bytes_ = std::move(larger);
  }
  std::memcpy(bytes_.get() + at, payload.data(), payload.size());
}

std::span<const uint16_t> EventBatch::Decode() {
  const size_t count = std::exchange(count_, 0);
  std::fill_n(bytes_.get() + starts_[count], kSpare, 0);
  std::array<size_t, kCapacity> cursors;
  size_t offset = 0;
  size_t field = DecodeAlike(count, offset);
  if (field == columns_.size()) {
    DecodeTimes(count);
    for (; rows_in_order_ < count; ++rows_in_order_) rows_[rows_in_order_] = rows_in_order_;
    return {rows_.data(), count};
  }
  rows_in_order_ = 0;
  for (size_t row = 0; row < count; ++row) cursors[row] = starts_[row] + offset;
  for (; field < columns_.size(); ++field) DecodeField(type().fields[field], count, cursors.data());
  DecodeTimes(count);
  size_t whole = 0;
  for (size_t row = 0; row < count; ++row) {
    rows_[whole] = row;
    whole += cursors[row] <= starts_[row + 1] ? 1 : 0;
  }
  chunk().damage().short_events += count - whole;
  return {rows_.data(), whole};
}

// In a flood, the fields of all events mostly have the same lengths. As far as they do, they need
// no cursors. Gives how many fields that are, and sets `offset` to where the next starts.
size_t EventBatch::DecodeAlike(size_t count, size_t& offset) {
  const uint8_t* const bytes = bytes_.get();
  const size_t* const starts = starts_.data();
  const uint32_t continued = TopBitsOf32(bytes);
  uint32_t differing = 0;
  size_t alike = 32;
  for (size_t row = 0; row < count; ++row) {
    differing |= TopBitsOf32(bytes + starts[row]) ^ continued;
    alike = std::min(alike, starts[row + 1] - starts[row]);
  }
  alike = std::min<size_t>(alike, std::countr_zero(differing));
  size_t index = 0;
  for (; index < columns_.size() && offset < alike; ++index) {
    const Field& field = type().fields[index];
    const uint8_t* const at = bytes + offset;
    const bool is_string = IsSingleString(field);
    if (is_string ? *at > kPooledString : !IsOneVarint(field)) break;
    const size_t tag = is_string ? 1 : 0;
    const size_t length = is_string && *at != kPooledString ? 0 : LengthOfVarint(WordAt(at + tag));
    if (length > 8 || offset + tag + length > alike) break;
    if (is_string &&
        !std::all_of(starts, starts + count, [&](size_t start) { return at[start] == *at; }))
      break;
    if (uint64_t* column = columns_[index].get(); column != nullptr && is_string) {
      for (size_t row = 0; row < count; ++row)
        column[kCapacity + row] = (column[row] = starts[row] + offset) + 1 + length;
    } else if (column != nullptr) {
      ReadAlikeVarints(at, length, {starts, count}, column);
    }
    offset += tag + length;
  }
  return index;
}

// The cursor of an event that is too short runs into the next event, and stays past its own end.
void EventBatch::DecodeField(const Field& field, size_t count, size_t* cursors) {
  const uint8_t* bytes = bytes_.get();
  const size_t limit = starts_[count] + 1;
  uint64_t* column = columns_[field.index].get();
  if (IsOneVarint(field)) {
    if (column == nullptr) return SkipVarintColumn(bytes, limit, {cursors, count});
    return ReadVarintColumn(bytes, limit, {cursors, count}, column);
  }
  const bool is_string = IsSingleString(field);
  if (column != nullptr) std::copy_n(cursors, count, column);
  for (size_t row = 0; row < count; ++row) {
    const size_t at = cursors[row];
    if (is_string && bytes[at] <= kPooledString) {
      const size_t key = bytes[at] == kPooledString ? LengthOfVarint(WordAt(bytes + at + 1)) : 0;
      cursors[row] = std::min(at + 1 + key, limit);
    } else if (is_string && IsShortText(bytes + at)) {
      cursors[row] = std::min(at + 2 + bytes[at + 1], limit);
    } else if (at <= starts_[row + 1]) {
      const ByteReader in =
          AfterValue(field.layout, ByteReader({bytes + at, bytes + starts_[row + 1]}));
      cursors[row] = in.ok() ? in.position() - bytes : limit;
    }
  }
  if (column != nullptr) std::copy_n(cursors, count, column + kCapacity);
}

// The same as EventReader::EndTime.
void EventBatch::DecodeTimes(size_t count) {
  const ChunkLocation& location = chunk().location();
  const ChunkHeader& header = location.header;
  if (reader_.start_time() == nullptr) {
    std::fill_n(times_.begin(), count, location.TimeOf(header.start_ticks));
    return;
  }
  static constexpr std::array<uint64_t, kCapacity> kNoDurations{};
  const uint64_t* starts = VarintsOf(*reader_.start_time());
  const uint64_t* durations =
      reader_.duration() != nullptr ? VarintsOf(*reader_.duration()) : kNoDurations.data();
  if (const std::optional<uint64_t> plain = location.PlainTickShift()) {
    const uint64_t shift = *plain;
    uint64_t bits = 0;
    for (size_t row = 0; row < count; ++row) {
      bits |= starts[row] | durations[row];
      times_[row] = static_cast<int64_t>(starts[row] + durations[row] + shift);
    }
    if (bits < ChunkLocation::kPlainTicks) return;
  }
  for (size_t row = 0; row < count; ++row) {
    const int64_t duration = std::max<int64_t>(static_cast<int64_t>(durations[row]), 0);
    times_[row] = location.TimeOf(SaturatingAdd(static_cast<int64_t>(starts[row]), duration));
  }
}

}  // namespace jfrview
