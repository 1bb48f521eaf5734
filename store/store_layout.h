// The names in a store, which are its format: ROOT/SERVICE/END_pidPID_ranSECONDSs_ENDING.jfr, and
// TIME_pidPID.jfr in the folders `incidents` and `history` beside those.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parser/format/chunk_location.h"
#include "store/retention.h"

namespace jfrview {

// An empty file in the root. The number is the format's version.
inline constexpr std::string_view kStoreMarker = ".jfrview-store-1";
// Of the default root in a temporary directory. The user's id follows.
inline constexpr std::string_view kStorePrefix = "jfrview-";
inline constexpr std::string_view kIncidentFolder = "incidents";
inline constexpr std::string_view kHistoryFolder = "history";

std::string_view NameOf(Ending ending);

std::string StoredName(const Run& run);
// Without its service.
std::optional<Run> ParseStoredName(std::string_view name);

// Of an incident, or of a file of history.
std::string DatedName(absl::Time time, int pid);
// It has only the pid, and the time as its end.
std::optional<Run> ParseDatedName(std::string_view name);

// Those in the folder of one service.
std::vector<DeadRecording> StoredFiles(const std::string& folder, std::string_view service);
// The same. Their kind is that of a warning until ReadSeverities has looked into them.
std::vector<DeadRecording> IncidentFiles(const std::string& folder, std::string_view service);
std::vector<DeadRecording> HistoryFiles(const std::string& folder);

void ReadSeverities(std::vector<DeadRecording>& files);
// The last chunk of an incident's file. Empty if the file is damaged, or no incident.
std::optional<ChunkLocation> SummaryOfIncident(const File& file, const std::string& path);

// The folders of the services in `directory`, if that is a store, and in the default stores in it.
// Or `directory` itself, if it is such a folder.
std::vector<std::string> FindServiceFolders(const std::string& directory);
// The last minutes and the incidents in those. Oldest first.
std::vector<DeadRecording> FindStoredFiles(const std::string& directory);

}  // namespace jfrview
