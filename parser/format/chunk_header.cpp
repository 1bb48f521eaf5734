#include "parser/format/chunk_header.h"

#include <algorithm>
#include <array>
#include <string_view>

#include <absl/time/clock.h>

#include "base/saturating.h"
#include "base/text.h"
#include "parser/format/byte_reader.h"

namespace jfrview {
namespace {

constexpr size_t kStateOffset = 64;
constexpr uint8_t kBeingRewritten = 255;
constexpr int kSnapshotAttempts = 50;
constexpr absl::Duration kSnapshotPause = absl::Microseconds(200);

}  // namespace

StatusOr<ChunkHeader> ChunkHeader::Parse(std::span<const uint8_t> bytes) {
  if (!AsChars(bytes).starts_with(kMagic)) return DataError("it is not a JFR recording");
  ByteReader in(bytes);
  in.Take(4);
  ChunkHeader header;
  header.major = static_cast<int>(in.BigEndian(2));
  header.minor = static_cast<int>(in.BigEndian(2));
  header.size = in.BigEndian(8);
  header.last_checkpoint_offset = in.BigEndian(8);
  header.metadata_offset = in.BigEndian(8);
  header.start = static_cast<int64_t>(in.BigEndian(8));
  const auto duration = static_cast<int64_t>(in.BigEndian(8));
  header.stored_end = SaturatingAdd(header.start, duration);
  header.end = std::max(header.start, header.stored_end);
  header.start_ticks = static_cast<int64_t>(in.BigEndian(8));
  header.ticks_per_second = static_cast<int64_t>(in.BigEndian(8));
  header.ticks_per_nano = static_cast<double>(header.ticks_per_second) / 1e9;
  header.finished = in.Byte() == 0;
  in.Take(1);
  header.flags = static_cast<uint16_t>(in.BigEndian(2));
  if (!in.ok()) return DataError("it ends inside a chunk header");
  if (header.major != 1 && header.major != 2) {
    return DataError("it has JFR format {}.{}{}, and only 1.0 to 2.1 can be read", header.major,
                     header.minor, header.major == 0 ? " (Oracle JDK 7 and 8)" : "");
  }
  std::copy_n(bytes.begin(), kSize, header.stored.begin());
  return header;
}

std::array<uint8_t, ChunkHeader::kSize> ChunkHeader::AsFinished() const {
  std::array<uint8_t, kSize> bytes = stored;
  bytes[kStateOffset] = 0;
  return bytes;
}

StatusOr<ChunkHeader> ChunkHeader::AtFlush(const ChunkHeader& copy) const {
  // Only the size, the offsets and the duration change from flush to flush.
  constexpr size_t kStartTicksOffset = 48;
  std::array<uint8_t, kSize> bytes = stored;
  std::copy_n(copy.stored.begin(), kStartTicksOffset, bytes.begin());
  bytes[kStateOffset] = 1;
  return Parse(bytes);
}

StatusOr<ChunkHeader> ChunkHeader::Snapshot(const File& file, uint64_t offset) {
  const uint64_t file_size = file.CurrentSize();
  const size_t length = std::min<uint64_t>(kSize, file_size - std::min(offset, file_size));
  std::array<uint8_t, kSize> first{};
  std::array<uint8_t, kSize> second{};
  for (int attempt = 1;; ++attempt) {
    // One read can be torn and still show a normal state, so two must agree.
    RETURN_IF_ERROR(file.ReadAt(offset, std::span(first).first(length)));
    RETURN_IF_ERROR(file.ReadAt(offset, std::span(second).first(length)));
    // A JVM that was killed during a flush leaves the mark behind for good. One that is alive has
    // only a single chunk in its file.
    const bool settled =
        offset != 0 || first[kStateOffset] != kBeingRewritten || attempt == kSnapshotAttempts;
    if (first == second && settled) return Parse(std::span(first).first(length));
    if (attempt == kSnapshotAttempts) return DataError("its header keeps changing");
    absl::SleepFor(kSnapshotPause);
  }
}

Status ChunkHeader::Validate() const {
  const auto inside = [this](uint64_t offset) { return offset >= kSize && offset < size; };
  if (!inside(metadata_offset) ||
      (last_checkpoint_offset != 0 && !inside(last_checkpoint_offset))) {
    return DataError("its header points outside the chunk");
  }
  if (ticks_per_nano <= 0) return DataError("its header has no clock frequency");
  return OkStatus();
}

Status ChunkHeader::CutShort(uint64_t present) const {
  return DataError("it is cut short: a chunk of {} bytes has only {}", size, present);
}

}  // namespace jfrview
