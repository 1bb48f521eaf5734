#include "store/open_history.h"

#include <absl/time/clock.h>

#include "base/lists.h"
#include "store/store_layout.h"
#include "store/summaries.h"

namespace jfrview {
namespace {

// In the agent, the descriptors are the application's.
constexpr int kMostHeldFiles = 64;

StatusOr<Recording> SummariesIn(const File& file, const std::string& path) {
  // Only the headers of an incident's other chunks are read, as long as they are sound.
  if (const std::optional<ChunkLocation> last = SummaryOfIncident(file, path))
    return Recording{{*last}};
  ASSIGN_OR_RETURN(Recording recording, FindChunks(file, path));
  std::erase_if(recording.chunks, [](const auto& chunk) { return !chunk.header.is_summary(); });
  if (recording.chunks.empty())
    return DataError("{} has lost its summary, but may still open as a recording", path);
  return recording;
}

void AddFiles(const std::vector<DeadRecording>& files, int& held, Recording& all) {
  for (const DeadRecording& one : files) {
    StatusOr<File> file = File::Open(one.path);
    // It has just been pruned.
    if (absl::IsNotFound(file.status())) continue;
    StatusOr<Recording> found = file.ok() ? SummariesIn(*file, one.path) : file.status();
    if (!found.ok()) {
      all.notes.push_back(LeftOut(found.status()));
      continue;
    }
    if (MayBeReplaced(one.path, *file) && ++held <= kMostHeldFiles)
      found->chunks.front().held = std::make_shared<const File>(*std::move(file));
    Append(*std::move(found), all);
  }
}

}  // namespace

bool MayBeReplaced(const std::string& path, const File& file) {
  return ParseDatedName(FileNameOf(path)).has_value() &&
         absl::Now() - absl::FromUnixNanos(file.LastModified()) < absl::Minutes(11);
}

StatusOr<History> OpenHistory(const HistoryPlaces& places) {
  History history;
  int held = 0;
  std::vector<std::string> folders = places.services;
  AddAll(folders, places.minutes_only);
  for (const std::string& folder : folders) {
    const auto is_same = [&](const std::string& other) { return IsSameFile(folder, other); };
    const std::vector<DeadRecording> files = HistoryFiles(folder);
    if (files.empty() || std::ranges::any_of(history.folders, is_same)) continue;
    history.folders.push_back(folder);
    AddFiles(files, held, history.minutes);
  }
  for (const std::string& folder : places.services)
    AddFiles(IncidentFiles(folder, ""), held, history.incidents);
  for (const ChunkLocation& chunk : places.found.chunks)
    (chunk.header.has_incident() ? history.incidents : history.minutes).chunks.push_back(chunk);
  for (Recording* part : {&history.minutes, &history.incidents}) {
    DropRepeatedChunks(part->chunks);
    SortAndNumber(part->chunks);
  }
  ASSIGN_OR_RETURN(history.blank, BlankSummary(absl::Now()));
  return history;
}

}  // namespace jfrview
