#include "views/triage/symptoms.h"

#include "base/lists.h"

namespace jfrview {
namespace {

// Two rules see one onset a little apart.
constexpr int64_t kSameOnset = 10'000'000'000;

// Whether `cause` lasted for at least half of the symptom's time.
bool Covers(const Finding& cause, const Finding& symptom, int64_t now) {
  const int64_t since = symptom.since.value_or(now);
  const int64_t until = symptom.until.value_or(now);
  const int64_t shared = SaturatingSubtract(
      std::min(until, cause.until.value_or(now)),
      std::max(since, SaturatingSubtract(cause.since.value_or(INT64_MIN), kSameOnset)));
  return shared >= Distance(until, since) / 2 && (symptom.until || !cause.until);
}

// A site can be a helper that has many callers.
bool IsSameCode(const RuleFinding& a, const RuleFinding& b) {
  const auto caller_of = [](const RuleFinding& one) {
    const Items path = one.finding.path.items();
    return path.size() > 1 ? path[path.size() - 2].text() : "";
  };
  return !a.site.empty() && a.site == b.site &&
         (caller_of(a).empty() || caller_of(b).empty() || caller_of(a) == caller_of(b));
}

bool Explains(const RuleFinding& cause, const RuleFinding& symptom, int64_t now) {
  if (cause.rule == nullptr || symptom.rule == nullptr || cause.rule == symptom.rule ||
      cause.finding.severity < std::min(Severity::kWarning, symptom.finding.severity) ||
      !Covers(cause.finding, symptom.finding, now))
    return false;
  if (IsIn(cause.rule->rule->explains, symptom.rule->name)) {
    return cause.finding.since.value_or(INT64_MIN) <=
           SaturatingAdd(symptom.finding.since.value_or(now), kSameOnset);
  }
  return cause.rank() < symptom.rank() && IsSameCode(cause, symptom) &&
         !IsIn(symptom.rule->rule->explains, cause.rule->name) && cause.rule->group != kUserGroup &&
         symptom.rule->group != kUserGroup;
}

}  // namespace

void FoldSymptoms(std::vector<RuleFinding>& findings, int64_t now) {
  StableSortBy(findings, &RuleFinding::rank);
  for (size_t i = findings.size(); i-- > 0;) {
    const auto found = std::ranges::find_if(
        findings, [&](const RuleFinding& one) { return Explains(one, findings[i], now); });
    if (found == findings.end()) continue;
    Finding& cause = found->finding;
    Finding& symptom = findings[i].finding;
    cause.severity = std::max(cause.severity, symptom.severity);
    symptom.symptoms.emplace(symptom.symptoms.begin(), symptom.rule, symptom.title);
    for (auto& one : symptom.symptoms) AddIfNew(cause.symptoms, std::move(one));
    findings.erase(findings.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace jfrview
