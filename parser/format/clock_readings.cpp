#include "parser/format/clock_readings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "parser/format/byte_reader.h"
#include "parser/format/chunk_search.h"

namespace jfrview {
namespace {

struct RecordTime {
  int64_t ticks = 0;
  // In its chunk.
  uint64_t end = 0;
  // Of a checkpoint: what to add to get to the one before it, or 0 for the first.
  uint64_t delta = 0;
};

// Metadata and checkpoints both start with the time at which they were written.
RecordTime TimeOfRecord(const File& file, uint64_t offset, const ChunkHeader& header,
                        uint64_t record) {
  std::array<uint8_t, size_t{5} * 9> storage{};
  const std::span bytes =
      std::span(storage).first(std::min<uint64_t>(storage.size(), header.size - record));
  if (record == 0 || !file.ReadAt(offset + record, bytes).ok()) return {};
  ByteReader in(bytes);
  const uint64_t size = in.Varint();
  in.Varint();
  const auto ticks = static_cast<int64_t>(in.Varint());
  if (!in.ok()) return {};
  in.Varint();
  return {ticks, record + size, in.Varint()};
}

// Other writers stamp these records with the chunk's start, or with no ticks at all.
std::optional<int64_t> EndTicks(const File& file, uint64_t offset, const ChunkHeader& header) {
  const RecordTime checkpoint = TimeOfRecord(file, offset, header, header.last_checkpoint_offset);
  if (checkpoint.ticks <= header.start_ticks) return std::nullopt;
  if (checkpoint.end == header.size) {
    std::string copy(ChunkHeader::kMagic.size(), '\0');
    const bool is_flush =
        file.ReadAt(offset + header.size - ChunkHeader::kSize, AsWritableBytes(copy)).ok() &&
        copy == ChunkHeader::kMagic;
    return is_flush ? std::optional(checkpoint.ticks) : std::nullopt;
  }
  const RecordTime metadata = TimeOfRecord(file, offset, header, header.metadata_offset);
  const bool is_last = metadata.end == header.size && metadata.ticks >= checkpoint.ticks;
  return is_last ? std::optional(metadata.ticks) : std::nullopt;
}

// Where each checkpoint ends, the last first. Empty if there are many, or if their chain is broken.
std::vector<uint64_t> EndsOfFewCheckpoints(const File& file, uint64_t offset,
                                           const ChunkHeader& header) {
  constexpr size_t kFew = 100;
  std::vector<uint64_t> ends;
  for (uint64_t at = header.last_checkpoint_offset, limit = header.size;
       at >= ChunkHeader::kSize && at < limit && ends.size() < kFew;) {
    const RecordTime checkpoint = TimeOfRecord(file, offset, header, at);
    if (checkpoint.end <= at || checkpoint.end > limit) break;
    ends.push_back(checkpoint.end);
    if (checkpoint.delta == 0) return ends;
    limit = std::exchange(at, at + checkpoint.delta);
  }
  return {};
}

struct Flush {
  // Of the chunk, at that flush.
  uint64_t size;
  ClockReading reading;
};

class FlushSearch {
 public:
  FlushSearch(const File& file, uint64_t offset, const ChunkHeader& header)
      : file_(file), offset_(offset), ends_(EndsOfFewCheckpoints(file, offset, header)) {}

  // The last whose size is over `after` and at most `limit`.
  std::optional<Flush> LastIn(uint64_t after, uint64_t limit) {
    if (--searches_left_ < 0) return std::nullopt;
    std::optional<ChunkHeader> header;
    if (ends_.empty())
      header = FindLastFlush(file_, offset_, offset_ + limit, after + 1 - ChunkHeader::kSize);
    for (const uint64_t end : ends_) {
      if (!header && end > after && end <= limit)
        header = FindLastFlush(file_, offset_, offset_ + end, end - ChunkHeader::kSize);
    }
    if (!header) return std::nullopt;
    const int64_t ticks =
        TimeOfRecord(file_, offset_, *header, header->last_checkpoint_offset).ticks;
    return Flush{header->size, {ticks, header->stored_end}};
  }

  // Adds the readings after `first`, up to `last`, less those that lie on a line between two
  // others.
  void Bisect(const Flush& first, Flush last, std::vector<ClockReading>& readings) {
    std::optional<Flush> middle;
    for (uint64_t after = first.size; !middle && last.size - after > 2 * ChunkHeader::kSize;) {
      const uint64_t half = after + (last.size - after) / 2;
      middle = LastIn(std::exchange(after, half), half);
    }
    if (middle && middle->reading.ticks > first.reading.ticks &&
        middle->reading.ticks < last.reading.ticks) {
      last.reading.is_steady = IsOnLine(first.reading, middle->reading, last.reading);
      if (!last.reading.is_steady) {
        Bisect(first, *middle, readings);
        return Bisect(*middle, last, readings);
      }
    }
    readings.push_back(last.reading);
  }

 private:
  static bool IsOnLine(ClockReading first, ClockReading middle, ClockReading last) {
    const auto since = [](int64_t later, int64_t earlier) {
      return static_cast<double>(SaturatingSubtract(later, earlier));
    };
    const double share = since(middle.ticks, first.ticks) / since(last.ticks, first.ticks);
    const double error = since(middle.time, first.time) - share * since(last.time, first.time);
    // A step moves the line only a little near its ends.
    return std::abs(error) <= kClockTolerance * std::min(share, 1 - share);
  }

  const File& file_;
  uint64_t offset_;
  // A flush ends with a checkpoint. In a flood they are megabytes apart, too far to search for.
  const std::vector<uint64_t> ends_;
  // Enough for dozens of steps in one chunk.
  int searches_left_ = 1000;
};

}  // namespace

std::vector<ClockReading> ReadClockReadings(const File& file, uint64_t offset,
                                            const ChunkHeader& header) {
  const std::optional<int64_t> ticks = EndTicks(file, offset, header);
  if (!ticks) return {};
  const ClockReading end{*ticks, header.stored_end, !header.finished};
  if (Distance(header.TicksToTime(end.ticks), end.time) <= kClockTolerance) return {end};

  FlushSearch search(file, offset, header);
  const Flush start{ChunkHeader::kSize, {header.start_ticks, header.start}};
  const std::optional<Flush> last =
      end.is_exact ? Flush{header.size, end} : search.LastIn(start.size, header.size - 1);
  std::vector<ClockReading> readings;
  if (last && last->reading.ticks > header.start_ticks &&
      (end.is_exact || last->reading.ticks < end.ticks))
    search.Bisect(start, *last, readings);
  if (!end.is_exact) readings.push_back(end);
  return readings;
}

}  // namespace jfrview
