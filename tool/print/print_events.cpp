#include "tool/print/print_events.h"

#include <map>

#include "base/saturating.h"
#include "tool/print/timeline.h"

namespace jfrview {
namespace {

struct Wrapping {
  std::string_view before;
  std::string_view between;
  std::string_view after;
};

constexpr Wrapping kNoWrapping;
constexpr Wrapping kJsonWrapping = {"{\n  \"recording\": {\n    \"events\": [", ", ", "]\n  }\n}"};
constexpr Wrapping kXmlWrapping = {
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<recording xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n"
    "  <events>\n",
    "", "  </events>\n</recording>\n"};

// JDK 25 times all chunks by the first one's clock. Doing the same for each stream gives the same
// digits. But once the wall clock has been set, or has drifted, the chunk's own is the right one.
std::vector<ChunkToPrint> ChunksWithClocks(const Scan& scan) {
  constexpr int64_t kMaxDisagreement = 1'000'000'000;
  const std::vector<ChunkLocation>& all = scan.recording().chunks;
  std::vector<const ChunkHeader*> clocks;
  std::map<int, const ChunkHeader*> newest;
  for (const ChunkLocation& chunk : all) {
    const ChunkHeader*& clock =
        newest.try_emplace(chunk.origin.stream, &chunk.header).first->second;
    const int64_t error =
        SaturatingSubtract(clock->TicksToTime(chunk.header.start_ticks), chunk.header.start);
    if (error > kMaxDisagreement || error < -kMaxDisagreement) clock = &chunk.header;
    clocks.push_back(clock);
  }
  std::vector<ChunkToPrint> chunks;
  for (const size_t index : InStoredOrder(all, scan.window()))
    chunks.push_back({index, *clocks[index]});
  return chunks;
}

// One stream after the other: to mingle them, a chunk of each would have to be in memory.
Status PrintAsText(Scan& scan, const EventFilter& filter, const PrintStyle& style, TextSink sink) {
  std::map<int, std::vector<ChunkToPrint>> by_stream;
  for (const ChunkToPrint& chunk : ChunksWithClocks(scan))
    by_stream[scan.recording().chunks[chunk.index].origin.stream].push_back(chunk);
  EventOutput output(sink, "");
  for (const auto& [stream, chunks] : by_stream)
    RETURN_IF_ERROR(PrintTimeline(scan, chunks, filter, style, output));
  return OkStatus();
}

}  // namespace

Status PrintEvents(Scan& scan, const EventFilter& filter, const PrintStyle& style, TextSink sink) {
  if (style.syntax == PrintSyntax::kText) return PrintAsText(scan, filter, style, sink);
  const Wrapping& wrapping =
      style.syntax == PrintSyntax::kXml
          ? kXmlWrapping
          : (style.syntax == PrintSyntax::kJson ? kJsonWrapping : kNoWrapping);
  RETURN_IF_ERROR(sink(wrapping.before));
  EventOutput output(sink, wrapping.between);
  PageBuffer buffer(scan.budget());
  size_t done = 0;
  for (const auto& [index, clock] : ChunksWithClocks(scan)) {
    scan.budget().ReportProgress("Printing", done++, scan.window().chunks.size());
    ASSIGN_OR_RETURN(const std::unique_ptr<Chunk> chunk, scan.Load(index, buffer));
    if (chunk == nullptr) continue;
    ChunkCursor cursor;
    RETURN_IF_ERROR(PrintChunk({*chunk, style, clock}, {filter, scan.window().events},
                               scan.budget(), scan.threads(), cursor, output));
    scan.NoteDamage(index, std::move(chunk->damage()));
  }
  return sink(wrapping.after);
}

}  // namespace jfrview
