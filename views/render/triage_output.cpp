#include "views/render/triage_output.h"

#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/clock_time.h"
#include "base/text.h"
#include "base/units.h"
#include "query/values/call_path.h"
#include "views/render/render.h"

namespace jfrview {
namespace {

constexpr size_t kMargin = 10;

// For a line that has `margin` columns already. A word that is longer than the line stays whole.
void AppendWrapped(std::string_view text, size_t margin, size_t width, std::string& out) {
  size_t used = margin;
  for (const std::string_view word : absl::StrSplit(text, ' ')) {
    if (word.data() != text.data()) {
      const bool fits = used + 1 + TextWidth(word) <= width;
      out += fits ? " " : "\n" + std::string(margin, ' ');
      used = fits ? used + 1 : margin;
    }
    out.append(word);
    used += TextWidth(word);
  }
  out += '\n';
}

void AppendBeside(std::string_view label, std::string_view text, size_t width, std::string& out) {
  if (text.empty()) return;
  out += fmt::format("{:{}}", label, kMargin);
  AppendWrapped(text, kMargin, width, out);
}

void AppendThreads(std::span<const ThreadLoad> threads, size_t most, std::string& out) {
  const size_t shown = std::min(threads.size(), most);
  for (const ThreadLoad& thread : threads.first(shown)) {
    AppendBeside(&thread == threads.data() ? "  Threads" : "",
                 fmt::format("{:3.0f}% CPU  {:15}  {:>7}  {}", thread.cpu * 100, thread.name,
                             thread.id, thread.state),
                 SIZE_MAX, out);
  }
  std::map<std::string_view, int> states;
  for (const ThreadLoad& thread : threads.subspan(shown)) ++states[thread.state];
  const auto count = [](std::string* text, const auto& state) {
    *text += fmt::format("{} {}", state.second, state.first);
  };
  if (!states.empty()) {
    AppendBeside("",
                 fmt::format("and {}, none of them busier. Set limit to 0 to list all threads.",
                             absl::StrJoin(states, ", ", count)),
                 SIZE_MAX, out);
  }
}

void AppendVitalSigns(const Sheet& sheet, std::string& out) {
  std::string lines[2];
  for (const VitalSign& sign : FormatVitalSigns(sheet)) {
    const size_t width = std::max(sign.label.size(), sign.text.size()) + 3;
    lines[0] += fmt::format("{:{}}", sign.label, width);
    lines[1] += fmt::format("{:{}}", sign.text, width);
  }
  for (const std::string& line : lines)
    out.append(absl::StripTrailingAsciiWhitespace(line)).append("\n");
}

std::string Verdict(const Triage& triage, size_t shown) {
  if (!triage.span) return "Nothing was checked, since the window has no data.";
  if (triage.rules_checked() == 0)
    return "Nothing was checked, since the recording lacks the events that the rules need.";
  if (triage.findings.empty() && triage.has_many_unchecked()) {
    return fmt::format("{} of {} rules could not be checked: {}. The others found nothing.",
                       triage.unchecked.size(), triage.rules,
                       absl::StrJoin(triage.unchecked, ", "));
  }
  std::string text = triage.findings.empty() ? "Nothing was found. " : "";
  if (shown < triage.findings.size())
    text = fmt::format("The limit leaves out {} more. ", triage.findings.size() - shown);
  return text + fmt::format("{} of {} rules were checked.", triage.rules_checked(), triage.rules);
}

std::string FormatWhen(const Finding& finding, const Triage& triage, const absl::TimeZone& zone) {
  if (!finding.since) return "";
  const std::string since = FormatClockTime(*finding.since, zone, triage.needs_dates());
  if (!finding.until) return since + ", and still going on";
  const std::string until = FormatClockTime(*finding.until, zone, triage.needs_dates());
  return until == since ? since : fmt::format("{}, until {}", since, until);
}

void AppendTriageText(const Triage& triage, std::span<const Finding> findings,
                      const Request& request, const absl::TimeZone& zone, std::string& out) {
  constexpr int kDefaultWidth = 100;
  constexpr size_t kDefaultThreads = 5;
  const size_t width = request.width != 0 ? request.width
                       : request.terminal_width != 0
                           ? std::min(request.terminal_width, kDefaultWidth)
                           : kDefaultWidth;
  if (triage.span) {
    out += fmt::format("\nTriage of {}\n\n", FormatClockSpan(*triage.span, zone));
    AppendVitalSigns(triage.vital_signs, out);
  }
  for (const Finding& finding : findings) {
    out += '\n';
    AppendBeside(absl::AsciiStrToUpper(NameOf(finding.severity)), finding.title, width, out);
    AppendBeside("", finding.evidence, width, out);
    AppendBeside("  Who", finding.responsible, width, out);
    if (finding.path.items().size() > 1 || !finding.call.is_null())
      AppendBeside("  Path", FormatPath(finding.path, finding.call), width, out);
    AppendBeside("  Also", FormatSymptoms(finding), width, out);
    if (triage.jvms > 1) AppendBeside("  JVM", std::to_string(finding.jvm), width, out);
    if (finding.rule == kNoDataRule)
      AppendThreads(triage.threads, request.limit == 0 ? SIZE_MAX : kDefaultThreads, out);
    AppendBeside("  Since", FormatWhen(finding, triage, zone), width, out);
    // On one line, to be pasted.
    AppendBeside("  Next", finding.next, SIZE_MAX, out);
  }
  out += '\n';
  AppendWrapped(Verdict(triage, findings.size()), 0, width, out);
}

}  // namespace

Status RenderTriage(const Triage& triage, const Request& request, const absl::TimeZone& zone,
                    const Budget& budget, std::string& out) {
  std::span<const Finding> findings = triage.findings;
  if (request.limit.value_or(0) != 0)
    findings = findings.first(std::min<size_t>(findings.size(), *request.limit));
  if (request.format == Format::kText) {
    AppendTriageText(triage, findings, request, zone, out);
    return OkStatus();
  }
  const Sheet threads = SheetOfThreads(triage.threads);
  std::vector<Sheet> sheets = {SheetOfFindings(findings)};
  sheets.front().shows_dates = triage.needs_dates();
  if (request.format == Format::kMarkdown) {
    if (findings.empty()) sheets.clear();
    if (triage.span) sheets.insert(sheets.begin(), triage.vital_signs);
    if (!threads.empty()) sheets.push_back(threads);
  }
  Output output{budget, out};
  RETURN_IF_ERROR(Render({sheets,
                          false,
                          triage.notes,
                          triage.span,
                          zone,
                          {{"vitalSigns", &triage.vital_signs}, {"threads", &threads}}},
                         request, output));
  if (request.format == Format::kMarkdown)
    out += fmt::format("\n{}\n", Verdict(triage, findings.size()));
  return OkStatus();
}

}  // namespace jfrview
