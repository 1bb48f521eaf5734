#include "tool/host/host_triage.h"

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/text.h"
#include "tool/host/overview.h"
#include "views/render/render.h"

namespace jfrview {
namespace {

Value PidOf(const Checkup& checkup) {
  const std::optional<pid_t> pid = PidIn(checkup.source.word);
  return pid ? Value::Integer(*pid) : Value();
}

Column PidColumn() { return {"pid", "PID", {Kind::kNumber, Unit::kIdentifier}}; }

Sheet SheetOfJvms(std::span<const Checkup> checkups) {
  std::vector<Column> columns = {PidColumn()};
  AddAll(columns, HealthColumns());
  std::vector<std::vector<Value>> rows;
  for (const Checkup& one : checkups)
    AddAll(rows.emplace_back(std::vector{PidOf(one)}), HealthValues(one));
  return Sheet::Of("jvms", "JVMs", std::move(columns), std::move(rows));
}

Sheet SheetOfAllFindings(std::span<const Checkup> checkups, size_t limit) {
  std::vector<std::pair<Finding, const Checkup*>> all;
  for (const Checkup& one : checkups) {
    if (!one.triage.ok()) continue;
    for (const Finding& finding : one.triage->findings) all.emplace_back(finding, &one);
  }
  StableSortBy(all, [](const auto& one) { return -static_cast<int>(one.first.severity); });
  if (limit != 0 && all.size() > limit) all.resize(limit);
  std::vector<Column> columns = SheetOfFindings({}).table.columns;
  AddAll(columns, std::array{PidColumn(), HealthColumns().front()});
  std::vector<std::vector<Value>> rows;
  for (const auto& [finding, checkup] : all) {
    rows.push_back(SheetOfFindings({&finding, 1}).table.rows.front());
    AddAll(rows.back(), std::array{PidOf(*checkup), Value::TextOrNull(checkup->source.service)});
  }
  return Sheet::Of(std::string(kTriageView), "Triage", std::move(columns), std::move(rows));
}

// The others are for the triage of that JVM to tell.
Notes NotesOfPartial(std::span<const Checkup> checkups, Format format) {
  Notes notes;
  for (const Checkup& one : checkups) {
    if (!one.source.lack.ok()) {
      // Text has a line for it.
      if (format != Format::kText)
        notes.push_back({NoteCode::kFailed, NoteOfLack(one.source).message});
      continue;
    }
    AddAll(notes, one.NotesOfPartial());
  }
  MakePrintable(notes);
  return notes;
}

StatusOr<std::string> HostText(std::span<const Checkup> checkups, const Request& request) {
  const size_t limit = request.limit.value_or(0) != 0 ? *request.limit : checkups.size();
  const std::span<const Checkup> shown = checkups.first(std::min(limit, checkups.size()));
  ASSIGN_OR_RETURN(
      const std::vector<std::string> lines,
      OverviewLines(shown, request.width != 0 ? request.width : request.terminal_width));
  const auto troubled = std::ranges::count_if(checkups, [](const Checkup& one) {
    return one.worst() != nullptr && one.worst()->severity >= Severity::kWarning;
  });
  std::string text =
      fmt::format("{}\n{} of {} JVM{} checked, and {} {} a warning or worse.",
                  absl::StrJoin(lines, "\n"), std::ranges::count_if(checkups, &Checkup::is_checked),
                  checkups.size(), checkups.size() == 1 ? " was" : "s were",
                  troubled == 0 ? "none" : std::to_string(troubled), troubled > 1 ? "have" : "has");
  if (shown.size() < checkups.size())
    text += fmt::format(" The limit leaves out {}.", checkups.size() - shown.size());
  if (checkups.front().worst() != nullptr)
    text += " Next: jfrview triage " + Printable(ShellWord(checkups.front().source.word));
  return text + "\n";
}

}  // namespace

StatusOr<std::optional<HostTriage>> HostTriage::Of(std::span<const std::string> words,
                                                   const CheckOptions& options) {
  if (std::ranges::none_of(words, PicksJvms)) return std::nullopt;
  ASSIGN_OR_RETURN(const std::vector<ChosenSource> sources, RequireSources(words));
  if (sources.size() == 1 && !IsIn(words, kAllJvms) && options.request.format == Format::kText)
    return std::nullopt;
  ASSIGN_OR_RETURN(const Checker checker, Checker::Make(options));
  HostTriage triage{checker.Check(sources)};
  SortWorstFirst(triage.checkups);
  triage.notes = NotesOfPartial(triage.checkups, options.request.format);
  return triage;
}

StatusOr<std::string> HostTriage::Render(const Request& request) const {
  if (request.format == Format::kText) return HostText(checkups, request);
  const Sheet jvms = SheetOfJvms(checkups);
  std::vector<Sheet> sheets = {SheetOfAllFindings(checkups, request.limit.value_or(0))};
  if (request.format == Format::kMarkdown) sheets.insert(sheets.begin(), jvms);
  std::string text;
  const Budget unlimited;
  Output output{unlimited, text};
  RETURN_IF_ERROR(jfrview::Render(
      {sheets, false, notes, std::nullopt, absl::LocalTimeZone(), {{"jvms", &jvms}}}, request,
      output));
  return text;
}

}  // namespace jfrview
