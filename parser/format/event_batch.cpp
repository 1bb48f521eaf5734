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

// No cursor gets past `limit`.
void SkipVarintColumn(const uint8_t* bytes, size_t limit, std::span<size_t> cursors) {
  for (size_t& at : cursors) at = std::min(at + LengthOfVarint(WordAt(bytes + at)), limit);
}

void ReadVarintColumn(const uint8_t* bytes, size_t limit, std::span<size_t> cursors,
                      uint64_t* column) {
  size_t i = 0;
  // Many fields are always small.
  for (; i < cursors.size() && bytes[cursors[i]] < 0x80; ++i) {
    column[i] = bytes[cursors[i]];
    cursors[i] = std::min(cursors[i] + 1, limit);
  }
  for (; i < cursors.size(); ++i) {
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
  std::copy_n(starts_.begin(), count, cursors.begin());
  for (size_t i = 0; i < columns_.size(); ++i) DecodeField(type().fields[i], count, cursors.data());
  DecodeTimes(count);
  size_t whole = 0;
  for (size_t row = 0; row < count; ++row) {
    rows_[whole] = row;
    whole += cursors[row] <= starts_[row + 1] ? 1 : 0;
  }
  chunk().damage().short_events += count - whole;
  return {rows_.data(), whole};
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
    } else if (is_string && (bytes[at] == kUtf8String || bytes[at] == kLatin1String) &&
               bytes[at + 1] < 0x80) {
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
  // Most clocks count nanoseconds, and these numbers are too small to overflow.
  if (location.corrected == nullptr && header.ticks_per_nano == 1) {
    const uint64_t shift = static_cast<uint64_t>(header.start) - header.start_ticks;
    uint64_t bits = header.start_ticks | static_cast<uint64_t>(header.start) >> 10;
    for (size_t row = 0; row < count; ++row) {
      bits |= starts[row] | durations[row];
      times_[row] = static_cast<int64_t>(starts[row] + durations[row] + shift);
    }
    if (bits >> 52 == 0) return;
  }
  for (size_t row = 0; row < count; ++row) {
    const int64_t duration = std::max<int64_t>(static_cast<int64_t>(durations[row]), 0);
    times_[row] = location.TimeOf(SaturatingAdd(static_cast<int64_t>(starts[row]), duration));
  }
}

}  // namespace jfrview
