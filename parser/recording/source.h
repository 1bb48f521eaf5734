#pragma once

#include <memory>
#include <optional>
#include <string>

#include <absl/time/time.h>

#include "base/note.h"
#include "parser/recording/freshness.h"
#include "parser/recording/history.h"

namespace jfrview {

// The data that a request is about, fixed at the moment when it was opened.
struct Source {
  // All chunks of its files.
  Recording Whole() const { return WithSamples(WithSamples(recording, samples), summaries); }

  // Has at least one chunk, unless only the history was asked for.
  Recording recording;
  // The agent's thread samples. If the source has nothing else, `recording` has them too.
  Recording samples;
  // The summaries of a store that are in its files. The same holds for these.
  Recording summaries;
  // Null if it has no store.
  std::shared_ptr<const LazyHistory> history;
  // The time, if a JVM is still writing the recording. maxage then counts back from it, and a
  // request without a window gets the last 10 minutes, up to 32 MB.
  std::optional<absl::Time> live_now;
  absl::TimeZone zone;
  // How many may read it at once.
  int threads = 1;
  // What is known of the data besides its content, such as its age.
  Notes notes;
  // What the option `compare` names, unless that is the window before.
  std::shared_ptr<const Source> baseline;
  std::optional<Stall> stall;
  // What the agent has read from the JVM instead of recording it: one chunk or none.
  Recording facts;
  // It is the JVM that this code runs in, so the commands that triage suggests are for jcmd.
  bool is_own_jvm = false;
  // Those commands will be run later and elsewhere, so their times need a date, a zone and an end.
  bool is_passed_on = false;
  // As words for a shell.
  std::string name = "SOURCE";
};

}  // namespace jfrview
