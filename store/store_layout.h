// The names in a store, which are its format: ROOT/SERVICE/END_pidPID_ranSECONDSs_ENDING.jfr.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/retention.h"

namespace jfrview {

// An empty file in the root. The number is the format's version.
inline constexpr std::string_view kStoreMarker = ".jfrview-store-1";
// Of the default root in a temporary directory. The user's id follows.
inline constexpr std::string_view kStorePrefix = "jfrview-";

std::string_view NameOf(Ending ending);

std::string StoredName(const Run& run);
// Without its service.
std::optional<Run> ParseStoredName(std::string_view name);

// Those in the folder of one service.
std::vector<DeadRecording> StoredFiles(const std::string& folder, std::string_view service);

// Those in `directory`, if that is a store or a service's folder in one, and in the default stores
// in it. Oldest first.
std::vector<DeadRecording> FindStoredFiles(const std::string& directory);

}  // namespace jfrview
