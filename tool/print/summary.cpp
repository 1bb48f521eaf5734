#include "tool/print/summary.h"

#include <map>

#include <absl/time/time.h>

#include "base/saturating.h"
#include "base/text.h"
#include "parser/format/event_reader.h"

namespace jfrview {
namespace {

struct Tally {
  uint64_t count = 0;
  uint64_t size = 0;
};

// By name, since ids differ between JVMs. One chunk can declare a name twice, hence the number.
using Tallies = std::map<std::pair<std::string, int>, Tally>;

StatusOr<Tallies> TallyChunk(Chunk& chunk, TimeRange range, const Budget& budget) {
  Tallies tallies;
  const std::string prefix = chunk.header().major == 1 ? "com.oracle.jdk." : "jdk.";
  Tally* const own[] = {&tallies[{prefix + "Metadata", -1}], &tallies[{prefix + "Checkpoint", -1}]};
  const std::span<const Type> types = chunk.metadata().types();
  std::vector<Tally*> by_index(types.size());
  std::vector<std::optional<EventReader>> readers(types.size());
  std::map<std::string_view, int> namesakes;
  for (const Type& type : types) {
    if (type.is_event) by_index[type.index] = &tallies[{type.name, namesakes[type.name]++}];
  }
  RETURN_IF_ERROR(chunk.ForEachRecord(ChunkHeader::kSize, budget, [&](const Record& record) {
    Tally* tally = nullptr;
    if (const Type* type = chunk.EventTypeOf(record)) {
      if (!range.is_everything()) {
        std::optional<EventReader>& reader = readers[type->index];
        if (!reader) reader.emplace(chunk, *type);
        if (!reader->Load(record.payload) || !reader->IsIn(range)) return;
      }
      tally = by_index[type->index];
    } else if (record.type_id <= Record::kCheckpoint) {
      tally = own[record.type_id];
    } else {
      tally = &tallies[{
          fmt::format("{} (missing event metadata)", static_cast<int64_t>(record.type_id)), -1}];
    }
    ++tally->count;
    tally->size += record.size;
  }));
  return tallies;
}

std::string TallyTable(const Tallies& tallies) {
  constexpr std::string_view kHeading = " Event Type";
  constexpr std::string_view kNumbers = "      Count  Size (bytes) ";
  size_t width = kHeading.size();
  std::vector<std::pair<std::string, Tally>> rows;
  for (const auto& [key, tally] : tallies) {
    rows.emplace_back(Printable(key.first), tally);
    if (key.second >= 0) width = std::max(width, TextWidth(rows.back().first));
  }
  std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) {
    return std::tie(b.second.count, a.first) < std::tie(a.second.count, b.first);
  });
  std::string text = fmt::format("{:{}}{}\n{}\n", kHeading, width, kNumbers,
                                 std::string(width + kNumbers.size(), '='));
  for (const auto& [name, tally] : rows) {
    text += fmt::format(" {}{}{:10}  {:12}\n", name,
                        std::string(width - std::min(width, TextWidth(name)), ' '), tally.count,
                        tally.size);
  }
  return text;
}

}  // namespace

StatusOr<std::string> Summarize(Scan& scan) {
  const Window& window = scan.window();
  Tallies all;
  size_t chunks = 0;
  int64_t duration = 0;
  RETURN_IF_ERROR(scan.Run([&](Chunk& chunk) -> StatusOr<Scan::Merge> {
    ASSIGN_OR_RETURN(Tallies tallies, TallyChunk(chunk, window.events, scan.budget()));
    const int64_t length =
        SaturatingSubtract(std::min(chunk.location().end(), SaturatingAdd(window.events.latest, 1)),
                           std::max(chunk.location().start(), window.events.earliest));
    return [&, length, tallies = std::move(tallies)] {
      for (const auto& [key, tally] : tallies) {
        all[key].count += tally.count;
        all[key].size += tally.size;
      }
      ++chunks;
      duration = SaturatingAdd(duration, length);
      return OkStatus();
    };
  }));
  const std::vector<ChunkLocation>& locations = scan.recording().chunks;
  const ChunkHeader& first = locations[InStoredOrder(locations, window).front()].header;
  const absl::Time start = absl::FromUnixNanos(std::max(first.start, window.events.earliest));
  return fmt::format("\n Version: {}.{}\n Chunks: {}\n Start: {} (UTC)\n Duration: {} s\n\n{}",
                     first.major, first.minor, chunks,
                     absl::FormatTime("%Y-%m-%d %H:%M:%S", start, absl::UTCTimeZone()),
                     SaturatingAdd(duration, 500'000'000) / 1'000'000'000, TallyTable(all));
}

}  // namespace jfrview
