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

// An empty chunk in which the wall clock jumps as it did, and the ticks do not.
Status WriteJump(const Metadata& metadata, const ChunkFrame& last, ChunkFrame& next,
                 OutputFile& output) {
  ChunkFrame jump = next;
  jump.start = last.end;
  jump.end = next.start;
  jump.end_ticks = next.start_ticks = SaturatingAdd(next.start_ticks, 1);
  return ChunkWriter(metadata).WriteTo(output, jump);
}

class Rewriter {
 public:
  Rewriter(TimeRange window, OutputFile& output, Editor* editor, ChunkFiller fill)
      : window_(window), output_(output), editor_(editor), fill_(fill) {}

  Status Add(Chunk& chunk) {
    const std::vector<TimeSpan> spans = chunk.location().Spans();
    for (size_t i = 0; i < spans.size(); ++i) {
      const TimeRange part{i == 0 ? INT64_MIN : spans[i].first,
                           i + 1 == spans.size() ? INT64_MAX : spans[i + 1].first - 1};
      if (part.earliest <= window_.latest && part.latest >= window_.earliest)
        RETURN_IF_ERROR(AddPart(chunk, part, spans[i]));
    }
    return OkStatus();
  }

  bool has_written() const { return last_stream_.has_value(); }

 private:
  Status AddPart(Chunk& chunk, TimeRange part, TimeSpan covered) {
    // Rates go by the time that a file covers, so it must claim none outside the window.
    TimeRange span{std::clamp(window_.earliest, covered.first, covered.second),
                   std::clamp(SaturatingAdd(window_.latest, 1), covered.first, covered.second)};
    ChunkWriter writer(chunk, editor_);
    RETURN_IF_ERROR(fill_(chunk, part, writer, span));
    // It would hide the thread dumps that the file may have.
    if (writer.empty() && chunk.header().has_thread_samples()) return OkStatus();
    ASSIGN_OR_RETURN(ChunkFrame frame, FrameOf(chunk, span));
    frame.metadata_id = ids_.Next(frame.metadata_id, chunk.metadata());
    const int stream = chunk.origin().stream;
    const CorrectedClock* clock = chunk.location().corrected.get();
    if (std::exchange(last_stream_, stream).value_or(stream) != stream) {
      RETURN_IF_ERROR(WriteSeparator(chunk.metadata(), frame, output_));
    } else if (clock != nullptr && last_ && last_->end < frame.start &&
               std::ranges::count(clock->steps, frame.start, &ClockStep::time) != 0) {
      RETURN_IF_ERROR(WriteJump(chunk.metadata(), *last_, frame, output_));
    }
    last_ = frame;
    return writer.WriteTo(output_, frame);
  }

  const TimeRange window_;
  OutputFile& output_;
  Editor* editor_;
  ChunkFiller fill_;
  MetadataIds ids_;
  std::optional<int> last_stream_;
  std::optional<ChunkFrame> last_;
};

}  // namespace

Status Rewrite(Scan& scan, OutputFile& output, Editor* editor, ChunkFiller fill) {
  Rewriter rewriter(scan.window().events, output, editor, fill);
  RETURN_IF_ERROR(scan.ForEachWhole("Writing", [&](Chunk& chunk) { return rewriter.Add(chunk); }));
  return rewriter.has_written() ? output.Commit() : DataError("there is no data to write");
}

}  // namespace jfrview
