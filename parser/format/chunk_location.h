#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/status.h"
#include "parser/format/chunk_header.h"
#include "parser/format/clock_readings.h"
#include "parser/format/corrected_clock.h"
#include "parser/format/time_range.h"

namespace jfrview {

// What a source knows of the process that wrote a chunk. Of a file it knows nothing.
struct ProcessId {
  // A JVM that was killed or has crashed leaves its repository. One that has failed may also have
  // exited with an error.
  enum class Fate : uint8_t { kUnknown, kKilled, kFailed };

  // Chunks with one name are of one process. Empty if unknown.
  std::string name;
  // As the process sees it; 0 if unknown. Chunks with different pids are of different processes.
  int pid = 0;
  Fate fate = Fate::kUnknown;
  // As an agent has named it. Empty if unknown.
  std::string service;
};

// A chunk's place among the writers of its recording. Numbers go from 1, by the start of the data.
struct Origin {
  // Its process, and how many the recording has.
  int jvm = 1;
  int jvms = 1;
  // The chunks of a stream follow one another on one clock. A process can have several streams.
  int stream = 1;
};

// Where a chunk is.
struct ChunkLocation {
  struct Spare {
    std::string path;
    uint64_t offset = 0;
    std::shared_ptr<const File> held;
  };

  std::string path;
  uint64_t offset = 0;
  // As it was when the chunk was found. An open chunk is read only this far.
  ChunkHeader header;
  // Set if the file is held open, and `path` is then only its name. The agent holds none: a
  // repository can have hundreds of files, and the JVM's descriptors are not ours to use up.
  std::shared_ptr<const File> held;
  // Its place among the chunks in the order in which they were found.
  size_t sequence = 0;
  ProcessId process;
  Origin origin;
  // Its end is lost, and `header` is that of its last whole flush.
  bool cut = false;
  // It was unpacked from damaged data, so any byte may be wrong.
  bool suspect = false;
  // Its copies in other files, for when it turns out to be damaged.
  std::vector<Spare> spares;
  std::vector<ClockReading> clock_readings;
  // Null unless the header's clock is wrong.
  std::shared_ptr<const CorrectedClock> corrected;

  // The wall time that all windows, views and findings go by.
  int64_t start() const { return corrected ? corrected->points.front().time : header.start; }
  int64_t end() const { return corrected ? corrected->end : header.end; }
  [[gnu::always_inline]] int64_t TimeOf(int64_t ticks) const {
    return corrected ? corrected->TimeOf(ticks) : header.TicksToTime(ticks);
  }
  int64_t NanosOf(int64_t ticks) const {
    return corrected ? corrected->NanosOf(ticks) : header.TicksToNanos(ticks);
  }
  // Most clocks count nanoseconds. For ticks below kPlainTicks, TimeOf then only adds this.
  static constexpr uint64_t kPlainTicks = uint64_t{1} << 52;
  std::optional<uint64_t> PlainTickShift() const {
    const auto ticks = static_cast<uint64_t>(header.start_ticks);
    const auto time = static_cast<uint64_t>(header.start);
    if (corrected || header.ticks_per_nano != 1 || ticks >= kPlainTicks || time >> 62 != 0)
      return std::nullopt;
    return time - ticks;
  }
  // From start() to end(), less what the wall clock has jumped over.
  std::vector<TimeSpan> Spans() const;

  StatusOr<std::shared_ptr<const File>> Open() const;

  // For messages.
  std::string Describe() const;
};

}  // namespace jfrview
