// Which warnings belong to an incident that is known already, so that a fault that lasts or flaps
// is captured once. Times are nanoseconds since 1970, as in the findings.
#pragma once

#include <list>
#include <span>
#include <string>
#include <vector>

#include "store/summaries.h"
#include "views/result/triage.h"

namespace jfrview {

struct Incident {
  // A warning that was seen as part of it, as a screening drafts it.
  struct Part {
    std::string rule;
    std::string site;
    Severity severity;
    int64_t last_seen;
  };

  // It names the file.
  absl::Time noticed;
  IncidentSummary summary;
  // Of its first finding.
  std::string site;
  Severity severity = Severity::kWarning;
  std::vector<Part> parts;
  // What its file says, if it has one.
  std::optional<IncidentSummary> saved;
};

class IncidentTracker {
 public:
  // Takes the warnings of a screening whose data ends at `now`. Gives those that do not simply
  // continue an incident.
  std::vector<Finding> Follow(std::span<const Finding> drafts, int64_t now);

  // The incident that has this cause already, or else null.
  Incident* FindSame(const Finding& cause);
  Incident& Open(absl::Time noticed);
  static void Attach(Incident& incident, std::span<const Finding> drafts, int64_t now);

  std::list<Incident>& incidents() { return incidents_; }

 private:
  // Those that have not been quiet for long.
  std::list<Incident> incidents_;
};

// The first warning of a whole triage that is one of `drafts` or explains one. Null if there is
// none.
const Finding* FindCause(std::span<const Finding> findings, std::span<const Finding> drafts);

// Gives `incident` these findings, with `cause` first.
void SetFindings(Incident& incident, const Finding& cause, std::span<const Finding> findings,
                 int64_t now);

}  // namespace jfrview
