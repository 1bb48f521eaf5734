#include "tool/pages/html_triage.h"

#include <algorithm>

#include "base/clock_time.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"
#include "query/values/call_path.h"
#include "query/values/java_names.h"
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

// The first rows, and that of the finding's method even if it is not among them.
std::string HtmlBacking(const Finding& finding, bool is_open, const absl::TimeZone& zone) {
  constexpr size_t kFirstRows = 8;
  // The charts show that.
  if (finding.backing == nullptr || finding.backing->has_sparklines) return "";
  Sheet sheet = *finding.backing;
  Table& table = sheet.table;
  if (!sheet.is_wait_tree && table.shown > kFirstRows) {
    const auto later = std::span(table.rows).first(table.shown).subspan(kFirstRows - 1);
    const auto named = std::ranges::find_if(
        later, [&](const auto& row) { return NamesMethod(row, finding.site); });
    table.shown = named != later.end() ? kFirstRows + (named - later.begin()) : kFirstRows;
    table.shown = std::min(table.shown, 4 * kFirstRows);
  }
  return fmt::format(
      R"(<details class="backing"{}><summary>{}, for the finding's span</summary>{}</details>)",
      is_open ? " open" : "", HtmlText(sheet.FullTitle()),
      HtmlSheetBody(sheet, zone, finding.site));
}

// As flame graphs name it. Where the site is a shared helper, the next command names its caller.
std::string FrameOf(const Finding& finding) {
  std::string_view method = finding.site;
  for (const auto& [option, glob] : finding.next_options) {
    if (option == "stack" && !glob.empty() && glob.find('*') == std::string::npos) method = glob;
  }
  return Printable(StableName(std::string(method.substr(0, method.find('(')))));
}

// The graph that suits its charts best, of those that have its method. Null if there is none.
const Profile* StacksOf(const Finding& finding, std::span<const Profile> profiles) {
  constexpr std::pair<std::string_view, std::string_view> kTypesByChart[] = {
      {"cpu", "cpu"},
      {"allocated", "allocation"},
      {"heap", "allocation"},
      {"threads", "wall"},
      {"blocked", "locks"},
      {"io", "io"},
      {"exceptions", "exceptions"}};
  std::vector<const Profile*> suited;
  for (const auto& [chart, type] : kTypesByChart) {
    const auto profile = std::ranges::find(profiles, type, &Profile::type);
    if (IsIn(finding.charts, chart) && profile != profiles.end() && !profile->stacks.empty())
      suited.push_back(&*profile);
  }
  if (finding.site.empty()) return suited.empty() ? nullptr : suited.front();
  for (const Profile& profile : profiles) suited.push_back(&profile);
  const auto found = std::ranges::find_if(
      suited, [frame = FrameOf(finding)](const Profile* one) { return IsIn(one->names, frame); });
  return found != suited.end() ? *found : nullptr;
}

// report.js acts on the attributes.
std::string HtmlLinks(const Finding& finding, const FindingTargets& targets) {
  const TimeAxis& axis = targets.axis;
  const auto step_of = [&](int64_t time) {
    return std::clamp<int64_t>(axis.StepAt(absl::FromUnixNanos(time)), 0, axis.steps() - 1);
  };
  const int64_t first = finding.since ? step_of(*finding.since) : 0;
  const int64_t end = finding.until ? std::max(step_of(*finding.until), first) + 1 : axis.steps();
  const std::string span = fmt::format(R"(data-first="{}" data-end="{}")", first, end);
  std::string html;
  for (const std::string& chart : finding.charts) {
    const auto drawn = std::ranges::find(targets.charts, chart, &DrawnChart::name);
    if (drawn == targets.charts.end()) continue;
    html += fmt::format(R"(<a class="to-chart" href="#chart-{}" {}>Chart: {}</a>)", HtmlText(chart),
                        span, HtmlText(drawn->label));
  }
  if (const Profile* profile = StacksOf(finding, targets.profiles)) {
    html += fmt::format(
        R"(<a class="to-stacks scripted" href="#flamegraphs" {} data-flame="{}" data-method="{}">Stacks</a>)",
        span, profile->type, HtmlText(FrameOf(finding)));
  }
  if (finding.since)
    html +=
        fmt::format(R"(<a class="to-span scripted" href="#timeline" {}>Select its span</a>)", span);
  return fmt::format(R"(<p class="links">{}</p>)", html);
}

std::string HtmlFinding(const Finding& finding, size_t number, std::string_view onset,
                        std::string_view more) {
  std::string facts;
  if (!finding.responsible.empty())
    facts += fmt::format("<dt>Responsible</dt><dd>{}</dd>", HtmlText(finding.responsible));
  if (!finding.path.is_null())
    facts +=
        fmt::format("<dt>Path</dt><dd>{}</dd>", HtmlText(FormatPath(finding.path, finding.call)));
  if (!finding.symptoms.empty())
    facts += fmt::format("<dt>Also</dt><dd>{}</dd>", HtmlText(FormatSymptoms(finding)));
  if (!finding.next.empty())
    facts += fmt::format("<dt>Next</dt><dd>{}</dd>", HtmlCommand(finding.next));
  return fmt::format(
      R"(<article class="card finding {0}" id="finding-{1}"><header><span class="number">{1}</span>)"
      R"(<h3>{2}</h3><span class="severity">{0}</span><span class="since quiet">{3}</span></header>)"
      "<p class=\"evidence\">{4}</p><dl>{5}</dl>{6}</article>\n",
      NameOf(finding.severity), number, HtmlText(finding.title), onset, HtmlText(finding.evidence),
      facts, more);
}

// A long list is folded, or it would bury the findings.
std::string HtmlUnchecked(const Notes& notes) {
  constexpr size_t kMostUnfolded = 3;
  if (notes.size() <= kMostUnfolded) return HtmlNotes(notes);
  return fmt::format("<details><summary>What could not be checked, and why</summary>{}</details>",
                     HtmlNotes(notes));
}

}  // namespace

std::string RenderHtmlVitalSigns(const Sheet& signs, const Sheet& before) {
  const std::vector<VitalSign> earlier = FormatVitalSigns(before);
  std::string html;
  size_t place = 0;
  for (const VitalSign& sign : FormatVitalSigns(signs)) {
    html += fmt::format(R"(<div class="card"><dt>{}</dt><dd>{}</dd>{}</div>)", HtmlText(sign.label),
                        HtmlText(sign.text),
                        before.empty() ? ""
                                       : fmt::format(R"(<dd class="before">before: {}</dd>)",
                                                     HtmlText(earlier[place].text)));
    ++place;
  }
  return html;
}

std::string RenderHtmlFindings(const Triage& triage, const FindingTargets& targets, size_t room,
                               const absl::TimeZone& zone) {
  std::string html = fmt::format(
      R"(<p class="key quiet">{} of {} rules could be checked{}.</p>)", triage.rules_checked(),
      triage.rules,
      triage.findings.empty() && triage.rules_checked() > 0 ? ", and they found nothing" : "");
  size_t number = 0;
  for (const Finding& finding : triage.findings) {
    ++number;
    const std::string onset = FormatOnset(finding, triage, zone);
    const std::string links = HtmlLinks(finding, targets);
    std::string card =
        HtmlFinding(finding, number, onset, links + HtmlBacking(finding, number == 1, zone));
    if (html.size() + card.size() > room / 2) card = HtmlFinding(finding, number, onset, links);
    if (html.size() + card.size() > room) {
      html += fmt::format(
          R"(<p class="cut">{} more findings are left out, to keep this page small.</p>)",
          triage.findings.size() - number + 1);
      break;
    }
    html += card;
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
