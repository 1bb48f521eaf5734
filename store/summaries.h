// The chunks in which a store describes minutes and incidents. docs/history.md lists their events.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parser/recording/recording.h"

namespace jfrview {

// The JVM that a summary is about. Times here are nanoseconds since 1970.
struct Subject {
  std::string service;
  int pid = 0;
  int64_t start = 0;
};

// The fields of jfrview.History that are whole numbers. Durations are nanoseconds.
inline constexpr std::array<std::string_view, 14> kMinuteFields = {
    "cpuTime",       "gcPauses",  "oldCollections", "heap",        "lowestHeap",
    "heapCommitted", "heapLimit", "allocated",      "blocked",     "io",
    "exceptions",    "threads",   "descriptors",    "residentSize"};

// By CPU samples, waiting, allocation and exceptions.
inline constexpr size_t kRankings = 4;

struct Minute {
  struct Site {
    // Both are empty for what has no own code.
    std::string name;
    std::string short_name;
    int64_t amount = 0;
  };

  int64_t end() const { return start + length; }

  int64_t start = 0;
  // Less than a minute where the data begins or ends.
  int64_t length = 0;
  // A share of all processors.
  std::optional<double> cpu;
  std::array<std::optional<int64_t>, kMinuteFields.size()> values;
  std::array<std::vector<Site>, kRankings> sites;
};

// Leaves the largest few, and one that stands for all others.
void KeepTopSites(std::vector<Minute::Site>& sites);

struct SavedFinding {
  std::string severity;
  std::string rule;
  std::string title;
  std::string evidence;
  std::string responsible;
  std::string call_path;
  std::string symptoms;
  std::string next;
  std::optional<int64_t> since;
  std::optional<int64_t> until;
};

struct IncidentSummary {
  bool is_critical() const { return findings.front().severity == "critical"; }

  int64_t start = 0;
  int64_t last_seen = 0;
  bool is_ongoing = true;
  // When triage gave the findings.
  int64_t examined = 0;
  // At least one. The first is what the incident is about.
  std::vector<SavedFinding> findings;
};

// Each gives a whole chunk. `minutes` follow one another without a gap.
StatusOr<std::string> EncodeMinutes(const Subject& jvm, std::span<const Minute> minutes);
// Its size does not depend on `last_seen` and `is_ongoing`, so those can be updated in place.
StatusOr<std::string> EncodeIncident(const Subject& jvm, const IncidentSummary& incident);

// One chunk without events.
StatusOr<Recording> BlankSummary(absl::Time time);

}  // namespace jfrview
