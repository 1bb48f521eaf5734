// The way by which a finding's site was mostly reached.
#pragma once

#include "views/run/reading.h"

namespace jfrview {

struct SitePath {
  Value path;
  Value call;
};

// `events` is what follows FROM, and `site` a method. It reads the question's window once more, and
// so is only for what has been found.
StatusOr<SitePath> FindSitePath(const Question& question, const Source& source, Resources resources,
                                const std::string& events, const Value& site);

}  // namespace jfrview
