// The one route from a request to its answer, for the agent and the tool.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <absl/time/time.h>

#include "base/budget.h"
#include "base/note.h"
#include "parser/recording/preparation.h"
#include "parser/recording/recording.h"
#include "parser/recording/window.h"
#include "query/cache/result_cache.h"
#include "views/catalog/catalog.h"
#include "views/request/request.h"
#include "views/result/severity.h"

namespace jfrview {

// Why a live JVM's newest events are not on disk.
struct Stall {
  enum class Cause : uint8_t {
    // As on JDK 8 and 11 between two chunks.
    kHeldBack,
    kNotRecording,
    kJvmIsSick,
  };

  Cause cause = Cause::kHeldBack;
  std::string reason;
  // The JVM's folder in /proc.
  std::string process;
};

struct Source {
  // Has at least one chunk.
  Recording recording;
  // The time, if a JVM is still writing the recording. maxage then counts back from it, and a
  // request without a window gets the last 10 minutes, up to 32 MB.
  std::optional<absl::Time> live_now;
  absl::TimeZone zone;
  int threads = 1;
  // What the caller knows of the data, such as its age.
  Notes notes;
  // Set by a caller that asks again and again.
  ResultCache* cache = nullptr;
  // What the option `compare` names, unless that is the window before.
  std::shared_ptr<const Source> baseline;
  std::optional<Stall> stall;
  // What the agent has told in place of recording it: a chunk or none.
  Recording facts;
  // For the commands that triage suggests: who is asked, and the source as words for a shell.
  Frontend frontend = Frontend::kTool;
  std::string name = "SOURCE";
};

struct Answer {
  std::string text;
  // Printable. JSON has them in its text as well.
  Notes notes;
  // The span that the data covers; empty if the window has no data.
  std::optional<TimeSpan> span;
  // Of the findings of triage.
  std::optional<Severity> worst;
  size_t rules_checked = 0;
};

StatusOr<Answer> AnswerRequest(const Request& request, const Catalog& catalog, const Source& source,
                               Budget& budget);

// What an agent must do so that there are events of that name, which may be short.
Preparation PreparationForEvent(std::string_view name);
Preparation PreparationFor(const Request& request, const Catalog& catalog);

// The message of a failure, made safe to print. It may have several lines.
std::string PrintableMessage(const Status& status);

}  // namespace jfrview
