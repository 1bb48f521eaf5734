#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/file.h"
#include "base/saturating.h"
#include "base/status.h"

namespace jfrview {

// The fixed start of a chunk. Offsets count from the chunk's first byte; times are nanoseconds
// since 1970, as the writer gave them. ChunkLocation has the corrected ones.
struct ChunkHeader {
  static constexpr size_t kSize = 68;

  static constexpr std::string_view kMagic{"FLR\0", 4};
  static constexpr uint16_t kVarintsFlag = 1;
  // Our own, which the JDK ignores: the chunk has the agent's thread samples, and belongs to the
  // JVM of the chunks beside it.
  static constexpr uint16_t kThreadSamplesFlag = 0x4000;
  // Beside that one: it has a store's summary of minutes or of an incident instead.
  static constexpr uint16_t kMinutesFlag = 0x2000;
  static constexpr uint16_t kIncidentFlag = 0x1000;
  static constexpr uint16_t kCriticalFlag = 0x0800;

  // A DataError names what the bytes are instead: an old format, or no recording.
  static StatusOr<ChunkHeader> Parse(std::span<const uint8_t> bytes);
  // A consistent copy of the header at `offset`, even while a JVM rewrites it. The bytes below the
  // size that it gives never change.
  static StatusOr<ChunkHeader> Snapshot(const File& file, uint64_t offset);

  // False until the writer's first flush: nothing in the chunk can be decoded yet.
  bool has_data() const { return metadata_offset != 0; }
  bool has_thread_samples() const { return (flags & kThreadSamplesFlag) != 0; }
  bool is_summary() const { return (flags & (kMinutesFlag | kIncidentFlag)) != 0; }
  bool has_incident() const { return (flags & kIncidentFlag) != 0; }
  // Checks the size, the offsets and the clock of a header that has data.
  Status Validate() const;
  // The failure for a chunk of which only `present` bytes are there.
  Status CutShort(uint64_t present) const;

  // The JDK divides by this double and truncates; doing the same gives the same digits.
  int64_t TicksToNanos(int64_t ticks) const {
    // Most clocks count nanoseconds, and a double holds these exactly.
    if (ticks_per_nano == 1 && static_cast<uint64_t>(ticks) < uint64_t{1} << 53) return ticks;
    return SaturatingCast(static_cast<double>(ticks) / ticks_per_nano);
  }
  int64_t NanosToTicks(int64_t nanos) const {
    return ticks_per_nano == 1 ? nanos
                               : SaturatingCast(static_cast<double>(nanos) * ticks_per_nano);
  }
  int64_t TicksToTime(int64_t ticks) const {
    return SaturatingAdd(start, TicksToNanos(SaturatingSubtract(ticks, start_ticks)));
  }

  // As stored, but saying that the chunk is finished, at the size that it has here.
  std::array<uint8_t, kSize> AsFinished() const;

  // This chunk's header as it was at the flush that stored `copy`, when the chunk was still open.
  StatusOr<ChunkHeader> AtFlush(const ChunkHeader& copy) const;

  // Equal for two copies of one chunk, however far each was written.
  using Identity = std::pair<int64_t, int64_t>;
  Identity identity() const { return {start, start_ticks}; }

  std::array<uint8_t, kSize> stored{};
  int major = 0;
  int minor = 0;
  uint64_t size = 0;
  uint64_t last_checkpoint_offset = 0;
  uint64_t metadata_offset = 0;
  int64_t start = 0;
  // Never before `start`.
  int64_t end = 0;
  // It can be: on JDK 8 and 11, after the wall clock was set back.
  int64_t stored_end = 0;
  int64_t start_ticks = 0;
  int64_t ticks_per_second = 0;
  double ticks_per_nano = 0;
  bool finished = false;
  uint16_t flags = 0;
};

}  // namespace jfrview
