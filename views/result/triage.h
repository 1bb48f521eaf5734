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
};

struct Triage {
  // Empty if there is no finding.
  std::optional<Severity> WorstSeverity() const;
  bool needs_dates() const { return span && NeedsDates(*span); }

  Sheet vital_signs;
  // Worst first.
  std::vector<Finding> findings;
  // Only of a live JVM whose data has stopped. The busiest first.
  std::vector<ThreadLoad> threads;
  size_t rules = 0;
  size_t rules_checked = 0;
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

Sheet SheetOfThreads(std::span<const ThreadLoad> threads);
Sheet SheetOfFindings(std::span<const Finding> findings);

}  // namespace jfrview
