#include "tool/pages/html_triage.h"

#include <algorithm>

#include "base/clock_time.h"
#include "base/units.h"
#include "query/values/call_path.h"
#include "tool/pages/html.h"
#include "tool/pages/html_table.h"

namespace jfrview {
namespace {

// With dates, unless the whole window is from that day.
std::string FormatOnset(const Finding& finding, const Triage& triage, const absl::TimeZone& zone) {
  const auto day = [&](int64_t time) { return absl::ToCivilDay(absl::FromUnixNanos(time), zone); };
  const auto format = [&](int64_t time) {
    return FormatClockTime(time, zone,
                           !triage.span || day(triage.span->first) != day(time) ||
                               day(triage.span->second) != day(time));
  };
  std::string jvm = triage.jvms > 1 ? fmt::format("JVM {} ", finding.jvm) : "";
  if (!finding.since) return jvm;
  return fmt::format("{}since {}{}", jvm, format(*finding.since),
                     finding.until ? ", until " + format(*finding.until) : "");
}

std::string HtmlFinding(const Finding& finding, size_t number, std::string_view onset) {
  std::string facts;
  if (!finding.responsible.empty())
    facts += fmt::format("<dt>Responsible</dt><dd>{}</dd>", HtmlText(finding.responsible));
  if (!finding.path.is_null())
    facts +=
        fmt::format("<dt>Path</dt><dd>{}</dd>", HtmlText(FormatPath(finding.path, finding.call)));
  if (!finding.symptoms.empty())
    facts += fmt::format("<dt>Also</dt><dd>{}</dd>", HtmlText(FormatSymptoms(finding)));
  if (!finding.next.empty())
    facts += fmt::format("<dt>Next</dt><dd><code>{}</code></dd>", HtmlText(finding.next));
  return fmt::format(
      R"(<article class="card finding {0}"><header><span class="number">{1}</span><h3>{2}</h3>)"
      R"(<span class="severity">{0}</span><span class="since quiet">{3}</span></header>)"
      "<p>{4}</p><dl>{5}</dl></article>\n",
      NameOf(finding.severity), number, HtmlText(finding.title), onset, HtmlText(finding.evidence),
      facts);
}

// A long list is folded, or it would bury the findings.
std::string HtmlUnchecked(const Notes& notes) {
  constexpr size_t kMostUnfolded = 3;
  if (notes.size() <= kMostUnfolded) return HtmlNotes(notes);
  return fmt::format("<details><summary>What could not be checked, and why</summary>{}</details>",
                     HtmlNotes(notes));
}

}  // namespace

std::string RenderHtmlVitalSigns(const Triage& triage) {
  std::string html;
  for (const VitalSign& sign : FormatVitalSigns(triage.vital_signs)) {
    html += fmt::format(R"(<div class="card"><dt>{}</dt><dd>{}</dd></div>)", HtmlText(sign.label),
                        HtmlText(sign.text));
  }
  return html;
}

std::string RenderHtmlFindings(const Triage& triage, const absl::TimeZone& zone) {
  std::string html = fmt::format(
      R"(<p class="key quiet">{} of {} rules could be checked{}.</p>)", triage.rules_checked(),
      triage.rules,
      triage.findings.empty() && triage.rules_checked() > 0 ? ", and they found nothing" : "");
  size_t number = 0;
  for (const Finding& finding : triage.findings) {
    html += HtmlFinding(finding, ++number, FormatOnset(finding, triage, zone));
  }
  if (!triage.threads.empty()) {
    constexpr size_t kBusiest = 10;
    Sheet sheet = SheetOfThreads(triage.threads);
    sheet.name = kTriageView;
    sheet.table.shown = std::min(sheet.table.shown, kBusiest);
    html += RenderHtmlTable(sheet, zone);
  }
  return html + HtmlUnchecked(triage.notes);
}

}  // namespace jfrview
