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
  return !a.finding.site.empty() && a.finding.site == b.finding.site &&
         (caller_of(a).empty() || caller_of(b).empty() || caller_of(a) == caller_of(b));
}

bool MayExplain(const RuleFinding& cause, const RuleFinding& symptom, int64_t now) {
  return cause.rule != nullptr && symptom.rule != nullptr && cause.rule != symptom.rule &&
         cause.finding.severity >= std::min(Severity::kWarning, symptom.finding.severity) &&
         Covers(cause.finding, symptom.finding, now);
}

bool NamesSymptom(const RuleFinding& cause, const RuleFinding& symptom) {
  return IsIn(cause.rule->rule->explains, symptom.rule->name);
}

// Null if there is none. A rule that names the symptom comes before one about the same code.
StatusOr<RuleFinding*> FindCause(std::span<RuleFinding> findings, RuleFinding& symptom,
                                 int64_t now) {
  for (RuleFinding& cause : findings) {
    if (MayExplain(cause, symptom, now) && NamesSymptom(cause, symptom) &&
        cause.finding.since.value_or(INT64_MIN) <=
            SaturatingAdd(symptom.finding.since.value_or(now), kSameOnset))
      return &cause;
  }
  RETURN_IF_ERROR(symptom.Complete());
  for (RuleFinding& cause : findings) {
    if (symptom.finding.site.empty() || !MayExplain(cause, symptom, now) ||
        cause.rank() >= symptom.rank() || NamesSymptom(cause, symptom) ||
        IsIn(symptom.rule->rule->explains, cause.rule->name) || cause.rule->group == kUserGroup ||
        symptom.rule->group == kUserGroup)
      continue;
    RETURN_IF_ERROR(cause.Complete());
    if (IsSameCode(cause, symptom)) return &cause;
  }
  return nullptr;
}

}  // namespace

Status FoldSymptoms(std::vector<RuleFinding>& findings, int64_t now) {
  StableSortBy(findings, &RuleFinding::rank);
  for (size_t i = findings.size(); i-- > 0;) {
    ASSIGN_OR_RETURN(RuleFinding* const found, FindCause(findings, findings[i], now));
    if (found == nullptr) continue;
    Finding& cause = found->finding;
    Finding& symptom = findings[i].finding;
    cause.severity = std::max(cause.severity, symptom.severity);
    symptom.symptoms.emplace(symptom.symptoms.begin(), symptom.rule, symptom.title);
    for (auto& one : symptom.symptoms) AddIfNew(cause.symptoms, std::move(one));
    findings.erase(findings.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return OkStatus();
}

}  // namespace jfrview
