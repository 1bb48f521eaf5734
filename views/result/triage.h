// The diagnosis: vital signs, and what the rules find. docs/triage.md describes it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock_time.h"
#include "base/thread_loads.h"
#include "parser/format/time_range.h"
#include "views/result/severity.h"
#include "views/result/sheet.h"

namespace jfrview {

// All its texts are printable.
struct Finding {
  Severity severity = Severity::kInfo;
  std::string rule;
  std::string title;
  std::string evidence;
  // Empty if it is unknown.
  std::string responsible;
  std::optional<int64_t> since;
  // A command for a shell.
  std::string next;
  // The own methods that led to the responsible one, and what that called. Null if unknown.
  Value path;
  Value call;
  // Empty while it lasts.
  std::optional<int64_t> until;
  // As the field `jvm` of events numbers them.
  int jvm = 1;
  // The rules and the titles of the findings that it explains.
  std::vector<std::pair<std::string, std::string>> symptoms;
  // The responsible method. Empty if it is unknown.
  std::string site;
  // What `next` shows, less its window.
  std::string next_view;
  std::vector<std::pair<std::string, std::string>> next_options;
  // Its window, as options.
  std::vector<std::pair<std::string, std::string>> next_window;
  // What `next` gives. Null unless the question wants it, and it is a view.
  std::shared_ptr<Sheet> backing;
  // As the rule names them.
  std::vector<std::string> charts;
};

// The rule of the finding that a live JVM's data has stopped.
inline constexpr std::string_view kNoDataRule = "no-data";

struct Triage {
  // Empty if there is no finding.
  std::optional<Severity> WorstSeverity() const;
  size_t rules_checked() const { return span ? rules - unchecked.size() : 0; }
  // So many that silence must not pass for health.
  bool has_many_unchecked() const { return unchecked.size() > rules / 8; }
  bool needs_dates() const { return span && NeedsDates(*span); }

  Sheet vital_signs;
  // Worst first.
  std::vector<Finding> findings;
  // Only of a live JVM whose data has stopped. The busiest first.
  std::vector<ThreadLoad> threads;
  size_t rules = 0;
  // The names of those that could not be checked, for any of the JVMs.
  std::vector<std::string> unchecked;
  size_t jvms = 1;
  // Empty if the window has no data.
  std::optional<TimeSpan> span;
  // Printable. Those with the code kUnchecked say what could not be checked, and why.
  Notes notes;
};

// For people, as in "CPU" and "1.9 of 2 cores".
struct VitalSign {
  std::string label;
  std::string text;
};
std::vector<VitalSign> FormatVitalSigns(const Sheet& vital_signs);

// The titles of its symptoms, as sentences.
std::string FormatSymptoms(const Finding& finding);

Sheet SheetOfThreads(std::span<const ThreadLoad> threads);
Sheet SheetOfFindings(std::span<const Finding> findings);

}  // namespace jfrview
