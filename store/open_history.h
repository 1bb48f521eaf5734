// Reading the minutes and the incidents' summaries of a store.
#pragma once

#include <string>
#include <vector>

#include "parser/recording/history.h"

namespace jfrview {

struct HistoryPlaces {
  bool empty() const { return services.empty() && minutes_only.empty() && found.chunks.empty(); }

  // The folders of services.
  std::vector<std::string> services;
  // Those of which one file was named, whose other incidents are not meant.
  std::vector<std::string> minutes_only;
  // The summaries in the files that were named.
  Recording found;
};

// A file that cannot be read costs only itself, and gets a note.
StatusOr<History> OpenHistory(const HistoryPlaces& places);

// Whether an agent may be about to replace this file of a store, so that a reader must hold it
// open.
bool MayBeReplaced(const std::string& path, const File& file);

}  // namespace jfrview
