// From the warnings of a screening to incidents in the store.
#pragma once

#include <map>

#include "agent/jvm/allowance.h"
#include "agent/watchers/examiner.h"
#include "agent/watchers/incident_tracker.h"
#include "store/store.h"

namespace jfrview {

// Times are by Uptime().
class IncidentWriter {
 public:
  // Borrows all. With `logs`, each incident is a line in the log.
  IncidentWriter(Examiner& examiner, const ServiceStore& store, const Subject& jvm, bool logs)
      : examiner_(examiner), store_(store), jvm_(jvm), logs_(logs) {}

  // Captures what is new in a screening, and notes what goes on.
  Status Take(const Examination& screening);
  // Adds the newer data and findings to the incident that is being captured, if that is due.
  void Complete();

  int64_t captured() const { return captured_; }
  // Of the last attempt to save one.
  const Status& failure() const { return failure_; }

 private:
  struct Capture {
    Incident* incident = nullptr;
    // Those that the incident began with.
    std::vector<Finding> drafts;
    absl::Duration began;
    size_t completions = 0;
    // Where its JVM's data began when it was last saved.
    int64_t saved_from = INT64_MAX;
  };
  // Of a rule whose draft the whole triage has not confirmed.
  struct Doubt {
    absl::Duration until;
    absl::Duration wait;
  };

  Status Confirm(std::vector<Finding> drafts, int64_t end);
  Status Save(Capture& capture, const Examination& seen);
  Status WriteChanges();
  std::string PathOf(const Incident& incident) const;
  Run NameOf(const Incident& incident) const { return {jvm_.service, jvm_.pid, incident.noticed}; }
  void LogIncident(const Incident& incident) const;

  Examiner& examiner_;
  const ServiceStore& store_;
  const Subject& jvm_;
  const bool logs_;
  IncidentTracker tracker_;
  std::optional<Capture> capture_;
  std::map<std::string, Doubt> doubts_;
  // A second stands for an incident: five at once, and then one in five minutes.
  Allowance captures_{1.0 / 300, absl::Seconds(4)};
  int64_t captured_ = 0;
  Status failure_;
};

}  // namespace jfrview
