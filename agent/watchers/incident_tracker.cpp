#include "agent/watchers/incident_tracker.h"

#include <algorithm>

#include "query/values/call_path.h"
#include "store/retention.h"

namespace jfrview {
namespace {

// After a longer break, the same rule may well have found something else.
constexpr int64_t kLongestBreak = 120'000'000'000;
// Some rules show only in the longer window, which is looked at every five minutes.
constexpr int64_t kLongestUnseen = 660'000'000'000;
// A fault can show at ever new sites.
constexpr int kMostIncidentsOfRule = 3;
constexpr size_t kMostParts = 64;

bool IsSameSite(const std::string& a, const std::string& b) {
  return a == b || a.empty() || b.empty();
}

bool Continues(const Incident::Part& part, const Finding& draft, int64_t now) {
  return part.rule == draft.rule && IsSameSite(part.site, draft.site) &&
         draft.severity <= part.severity &&
         (draft.since ? *draft.since <= part.last_seen + kLongestBreak
                      : now <= part.last_seen + kLongestUnseen);
}

void Extend(Incident& incident, int64_t last_seen, bool is_ongoing) {
  IncidentSummary& summary = incident.summary;
  if (last_seen <= summary.last_seen && (is_ongoing || !summary.is_ongoing)) return;
  summary.last_seen = std::max(summary.last_seen, last_seen);
  summary.is_ongoing = is_ongoing;
}

SavedFinding ToSaved(const Finding& finding) {
  return {std::string(NameOf(finding.severity)),
          finding.rule,
          finding.title,
          finding.evidence,
          finding.responsible,
          FormatPath(finding.path, finding.call),
          FormatSymptoms(finding),
          finding.next,
          finding.since,
          finding.until};
}

}  // namespace

std::vector<Finding> IncidentTracker::Follow(std::span<const Finding> drafts, int64_t now) {
  incidents_.remove_if([&](const Incident& one) {
    return absl::Nanoseconds(now - one.summary.last_seen) > kSameTrouble;
  });
  std::vector<bool> is_known(drafts.size());
  for (Incident& incident : incidents_) {
    std::optional<int64_t> last_seen;
    for (size_t i = 0; i < drafts.size(); ++i) {
      for (Incident::Part& part : incident.parts) {
        if (!Continues(part, drafts[i], now)) continue;
        is_known[i] = true;
        const int64_t until = drafts[i].until.value_or(now);
        // An earlier episode says nothing about the present.
        if (until + kLongestBreak >= incident.summary.last_seen)
          last_seen = std::max(last_seen.value_or(until), until);
        part.last_seen = std::max(part.last_seen, until);
      }
    }
    if (last_seen) {
      Extend(incident, *last_seen, *last_seen == now);
    } else if (now - incident.summary.last_seen > kLongestUnseen) {
      Extend(incident, incident.summary.last_seen, false);
    }
  }
  std::vector<Finding> fresh;
  for (size_t i = 0; i < drafts.size(); ++i) {
    if (!is_known[i]) fresh.push_back(drafts[i]);
  }
  return fresh;
}

Incident* IncidentTracker::FindSame(const Finding& cause) {
  Incident* last_of_rule = nullptr;
  int of_rule = 0;
  for (Incident& incident : incidents_) {
    if (incident.summary.findings.front().rule != cause.rule || incident.severity < cause.severity)
      continue;
    if (IsSameSite(incident.site, cause.site)) return &incident;
    last_of_rule = &incident;
    ++of_rule;
  }
  return of_rule >= kMostIncidentsOfRule ? last_of_rule : nullptr;
}

Incident& IncidentTracker::Open(absl::Time noticed) {
  return incidents_.emplace_back(Incident{.noticed = noticed});
}

void IncidentTracker::Attach(Incident& incident, std::span<const Finding> drafts, int64_t now) {
  int64_t last_seen = INT64_MIN;
  for (const Finding& draft : drafts) {
    if (incident.parts.size() == kMostParts)
      incident.parts.erase(
          std::ranges::min_element(incident.parts, {}, &Incident::Part::last_seen));
    incident.parts.push_back({draft.rule, draft.site, std::max(draft.severity, incident.severity),
                              draft.until.value_or(now)});
    last_seen = std::max(last_seen, incident.parts.back().last_seen);
  }
  if (last_seen > incident.summary.last_seen) Extend(incident, last_seen, last_seen == now);
}

const Finding* FindCause(std::span<const Finding> findings, std::span<const Finding> drafts) {
  const Finding* by_rule = nullptr;
  for (const Finding& finding : findings) {
    for (const Finding& draft : drafts) {
      const bool is_symptom = std::ranges::any_of(
          finding.symptoms, [&](const auto& one) { return one.first == draft.rule; });
      if (finding.severity == Severity::kInfo || (finding.rule != draft.rule && !is_symptom) ||
          finding.until.value_or(INT64_MAX) < draft.since.value_or(INT64_MIN))
        continue;
      if (is_symptom || IsSameSite(finding.site, draft.site)) return &finding;
      if (by_rule == nullptr) by_rule = &finding;
    }
  }
  return by_rule;
}

void SetFindings(Incident& incident, const Finding& cause, std::span<const Finding> findings,
                 int64_t now) {
  IncidentSummary& summary = incident.summary;
  const int64_t start = std::min(cause.since.value_or(now), now);
  summary.start = summary.findings.empty() ? start : std::min(summary.start, start);
  summary.last_seen = std::max(summary.last_seen, cause.until.value_or(now));
  summary.is_ongoing = !cause.until;
  summary.examined = now;
  summary.findings = {ToSaved(cause)};
  for (const Finding& finding : findings) {
    if (&finding != &cause) summary.findings.push_back(ToSaved(finding));
  }
  incident.site = cause.site;
  incident.severity = cause.severity;
}

}  // namespace jfrview
