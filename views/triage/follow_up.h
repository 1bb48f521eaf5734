// What triage reads once a rule has found something. It runs the finding's next command itself, so
// the two agree.
#pragma once

#include "views/run/reading.h"
#include "views/triage/next_command.h"

namespace jfrview {

struct SitePath {
  Value path;
  Value call;
};

// Borrows all. Each call is a pass over the finding's span.
struct FollowUp {
  // Without rows if the view cannot be shown.
  StatusOr<Sheet> Read(const NextView& next) const;
  // The way by which `site`, a method, was mostly reached. `events` is what follows FROM.
  StatusOr<SitePath> FindPath(const NextView& span, const std::string& events,
                              const Value& site) const;

  const Question& question;
  // Of one JVM.
  const Source& source;
  Resources resources;
};

}  // namespace jfrview
