// Which recordings of dead JVMs are worth the most. docs/store.md has the order.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <absl/time/time.h>

namespace jfrview {

// After this, a failure is worth no more than any run, and a service that has not run is abandoned.
inline constexpr absl::Duration kRetentionPeriod = absl::Hours(7 * 24);

// The numbers are in the names of kept files.
enum class Ending : uint8_t {
  kWell = 0,
  // It was asked to end, whether for a deployment or by a liveness probe.
  kTerminated = 1,
  // It crashed, was killed, or exited with an error.
  kFailed = 2,
};

Ending EndingOf(int exit_status);

// The life of one JVM.
struct Run {
  bool is_brief() const { return length < absl::Minutes(1); }
  bool is_worth_storing() const { return !is_brief() || ending != Ending::kWell; }

  std::string service;
  int pid = 0;
  absl::Time end;
  absl::Duration length;
  Ending ending = Ending::kWell;
};

// An incident that follows another so soon is most likely the same trouble again.
inline constexpr absl::Duration kSameTrouble = absl::Minutes(90);

// A file or a repository.
struct DeadRecording {
  // The end of a run, an incident of either severity, or minutes of history.
  enum class Kind : uint8_t { kRun, kWarning, kCritical, kHistory };

  // Of the last three, it has only the service, the pid and the time in the file's name.
  Run run;
  std::string path;
  uint64_t size = 0;
  Kind kind = Kind::kRun;
};

void SortOldestFirst(std::vector<DeadRecording>& all);

// The most valuable first. They may be of several services.
void SortByWorth(std::vector<DeadRecording>& all, absl::Time now);

// Those of one service that must go so that `count` stay: the newest, and the most valuable others.
// If the newest has not failed and would push out one that has, that stays too.
std::vector<DeadRecording> BeyondCount(std::vector<DeadRecording> all, size_t count,
                                       absl::Time now);

// Those that are past the retention period, but for the `spared` newest of them.
std::vector<DeadRecording> Expired(std::vector<DeadRecording> all, size_t spared, absl::Time now);

// Those that must go so that the rest fit into `budget`.
std::vector<DeadRecording> BeyondSize(std::vector<DeadRecording> all, uint64_t budget,
                                      absl::Time now);

}  // namespace jfrview
