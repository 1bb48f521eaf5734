#include "writer/rewrite.h"

#include <algorithm>

#include "base/text.h"

namespace jfrview {
namespace {

// The chunk's own, with its newest metadata. Borrows the chunk's bytes.
StatusOr<ChunkFrame> FrameOf(const Chunk& chunk, TimeRange span) {
  const ChunkHeader& header = chunk.header();
  std::optional<Record> metadata = chunk.RecordAt(header.metadata_offset);
  if (!metadata) return DataError("{} changed while it was read", chunk.location().Describe());
  metadata->payload.SkipVarints(2);  // Start and duration.
  const uint64_t id = metadata->payload.Varint();
  const int64_t shift = header.NanosToTicks(SaturatingSubtract(span.earliest, header.start));
  ChunkFrame frame{.major = header.major,
                   .minor = header.minor,
                   .start = SaturatingAdd(header.start, header.TicksToNanos(shift)),
                   .end = span.latest,
                   .start_ticks = SaturatingAdd(header.start_ticks, shift),
                   .ticks_per_second = header.ticks_per_second,
                   .flags = header.flags,
                   .metadata_id = id,
                   .metadata = AsChars(metadata->payload.rest())};
  if (const CorrectedClock* clock = chunk.location().corrected.get()) {
    frame.start = span.earliest;
    frame.start_ticks = clock->TicksAt(span.earliest);
    frame.end_ticks = clock->TicksAt(span.latest);
  }
  return frame;
}

// Chunks of two JVMs can have one id for different metadata.
class MetadataIds {
 public:
  uint64_t Next(uint64_t stored, const Metadata& metadata) {
    if (&metadata != last_) id_ = last_ != nullptr && stored == id_ ? stored + 1 : stored;
    last_ = &metadata;
    return id_;
  }

 private:
  const Metadata* last_ = nullptr;
  uint64_t id_ = 0;
};

// The JDK takes a key to mean what it meant in the chunk before, which is wrong if that is another
// JVM's. So a chunk with no constants goes between them. It covers the nanosecond before `next`.
Status WriteSeparator(const Metadata& metadata, ChunkFrame next, OutputFile& output) {
  next.end = next.start;
  next.end_ticks.reset();
  next.start = SaturatingSubtract(next.start, 1);
  next.start_ticks = SaturatingSubtract(next.start_ticks, 1);
  return ChunkWriter(metadata).WriteTo(output, next);
}

}  // namespace

Status Rewrite(Scan& scan, OutputFile& output, Editor* editor, ChunkFiller fill) {
  const TimeRange window = scan.window().events;
  MetadataIds ids;
  std::optional<int> last_stream;
  RETURN_IF_ERROR(scan.ForEachWhole("Writing", [&](Chunk& chunk) -> Status {
    // Rates go by the time that a file covers, so it must claim none outside the window.
    const ChunkLocation& source = chunk.location();
    TimeRange span{std::clamp(window.earliest, source.start(), source.end()),
                   std::clamp(SaturatingAdd(window.latest, 1), source.start(), source.end())};
    ChunkWriter writer(chunk, editor);
    RETURN_IF_ERROR(fill(chunk, writer, span));
    ASSIGN_OR_RETURN(ChunkFrame frame, FrameOf(chunk, span));
    frame.metadata_id = ids.Next(frame.metadata_id, chunk.metadata());
    if (const int stream = chunk.origin().stream;
        std::exchange(last_stream, stream).value_or(stream) != stream)
      RETURN_IF_ERROR(WriteSeparator(chunk.metadata(), frame, output));
    return writer.WriteTo(output, frame);
  }));
  return last_stream ? output.Commit() : DataError("there is no data to write");
}

}  // namespace jfrview
