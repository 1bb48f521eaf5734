#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "jfrview/reader.h"
#include "library/bridge.h"
#include "parser/recording/scan.h"
#include "parser/recording/source.h"
#include "views/request/request.h"

namespace jfrview::jfr::internal {

// Refuses options other than `names`.
Status SetOptions(const Options& options, std::initializer_list<std::string_view> names,
                  Request& request);

// What a Recording is. Immutable once it is open.
struct OpenRecording {
  // Those of `finished` too.
  Notes NotesOf(const Scan& finished) const;

  Source source;
  // That of `source`, with its thread samples.
  ::jfrview::Recording recording;
  // Has the options of the window.
  Request request;
  Window window;
  ::jfrview::Notes window_notes;
  Budget budget;
  // Prepared, for its metadata.
  std::optional<Scan> scan;
};

}  // namespace jfrview::jfr::internal
