// report: one page with the findings, charts, flame graphs and tables.
#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/text.h"
#include "store/store_layout.h"
#include "tool/commands/commands.h"
#include "tool/commands/page_output.h"
#include "tool/commands/source_window.h"
#include "tool/console/console.h"
#include "tool/pages/report_page.h"
#include "views/run/make_tables.h"

namespace jfrview {
namespace {

// Adds its notes, with their paths, to `notes`.
StatusOr<ReportPart> MakePart(std::span<const std::string> words, Source source,
                              const Request& request, const Catalog& catalog, Budget& budget,
                              Notes& notes) {
  source.name = SourcesForShell(words);
  source.is_passed_on = true;
  ASSIGN_OR_RETURN(ReportContent content, MakeReportContent(request, catalog, source, budget));
  for (const Note& note : content.notes) AddIfNew(notes, note);
  std::vector hiders = {DirectoryHider(words, source)};
  if (source.baseline != nullptr)
    hiders.emplace_back(std::span(&request.compare, 1), *source.baseline);
  for (const DirectoryHider& hider : hiders) {
    for (Notes* some : content.AllNotes()) hider.Apply(*some);
    for (Finding& finding : content.triage.findings) {
      hider.Apply(finding.evidence);
      if (content.triage.jvms > 1) hider.Apply(finding.next);
    }
  }
  std::string options;
  if (request.app)
    options = fmt::format("--app {} ", ShellWord(absl::StrJoin(request.app->patterns, ",")));
  return ReportPart{
      .content = std::move(content),
      .source = options + source.name,
      .baseline = TitleOfBaseline(request),
      .compare = request.compare.empty() ? "" : SourcesForShell({&request.compare, 1}),
      .zone = source.zone};
}

// The files of a store that each get a part: incidents, and then the last minutes of failed runs,
// the newest first. Hours lie between them, so one timeline would show nothing. None if the source
// is more than a store, or the request has chosen a window.
std::vector<DeadRecording> FilesOfStore(const Arguments& arguments, const Source& source) {
  const Request& request = arguments.request;
  if (arguments.positional.size() > 1 || request.has_window()) return {};
  std::vector<DeadRecording> files = FindStoredFiles(arguments.positional.front());
  const auto is_stored = [&](const ChunkLocation& chunk) {
    return std::ranges::any_of(
        files, [&](const auto& file) { return FileNameOf(file.path) == FileNameOf(chunk.path); });
  };
  if (files.size() < 2 || !std::ranges::all_of(source.recording.chunks, is_stored)) return {};
  std::ranges::reverse(files);
  StableSortBy(files, [](const DeadRecording& file) {
    return std::pair(file.kind == DeadRecording::Kind::kRun,
                     file.kind == DeadRecording::Kind::kRun && file.run.ending != Ending::kFailed);
  });
  return files;
}

std::string LabelOf(const DeadRecording& file, const ReportPart& part) {
  const std::vector<Finding>& findings = part.content.triage.findings;
  std::string what = findings.empty() ? "Incident" : findings.front().title;
  if (file.kind == DeadRecording::Kind::kRun)
    what = fmt::format("Last minutes ({})", NameOf(file.run.ending));
  return fmt::format("{} {}: {}", absl::FormatTime("%b %d %H:%M", file.run.end, part.zone),
                     file.run.service, what);
}

StatusOr<std::vector<ReportPart>> PartsOfStore(std::span<const DeadRecording> files,
                                               const Question& triage, Budget& budget,
                                               Notes& notes) {
  std::vector<ReportPart> parts;
  Notes left_out;
  Status first_failure;
  for (const DeadRecording& file : files) {
    if (parts.size() == kMostReportParts) {
      left_out.push_back(
          {NoteCode::kLimit,
           fmt::format(
               "The report shows {} of the store's {} files. Name another to get its report.",
               parts.size(), files.size())});
      break;
    }
    StatusOr<Source> source = OpenForQuestion({&file.path, 1}, triage, budget);
    StatusOr<ReportPart> part = source.ok()
                                    ? MakePart({&file.path, 1}, *std::move(source), triage.request,
                                               *triage.catalog, budget, notes)
                                    : source.status();
    if (IsUsageError(part.status())) return part.status();
    first_failure.Update(part.status());
    if (part.ok()) {
      part->label = LabelOf(file, *part);
      parts.push_back(*std::move(part));
    } else {
      left_out.push_back(
          {NoteCode::kDamaged, fmt::format("{} cannot be read.", FileNameOf(file.path))});
    }
  }
  if (parts.empty()) return first_failure;
  AddAll(notes, left_out);
  for (ReportPart& part : parts) AddAll(part.content.notes, left_out);
  return parts;
}

// Empty if the source has no store. It is an extra, so no failure of it spoils the report.
Sheet IncidentsOf(const Source& source, const Catalog& catalog, Budget& budget) {
  constexpr int kMostIncidents = 30;
  if (source.history == nullptr) return {};
  const StatusOr<Question> question = Question::Resolve(
      {.query =
           "SELECT startTime AS \"Start\", severity AS \"Severity\", service AS \"Service\", "
           "finding AS \"Finding\", responsible AS \"Who\" FROM jfrview.Incident ORDER BY 1 DESC"},
      catalog);
  StatusOr<Tables> tables =
      question.ok() ? MakeTables(*question, source, {budget}) : question.status();
  if (!tables.ok()) return {};
  Sheet sheet = std::move(tables->sheets.front());
  sheet.name = "incidents";
  sheet.title = "Incidents in the Store";
  sheet.shows_dates = true;
  sheet.notes.clear();
  sheet.table.shown = std::min<size_t>(sheet.table.shown, kMostIncidents);
  return sheet;
}

}  // namespace

Status RunReport(Arguments& arguments, Budget& budget) {
  const std::vector<std::string>& words = arguments.positional;
  const Request& request = arguments.request;
  ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(request.view_file));
  // A live JVM is prepared as for triage, which asks the most of it.
  ASSIGN_OR_RETURN(const Question triage, TriageOfReport(request, catalog));
  ASSIGN_OR_RETURN(const Source source, OpenForQuestion(words, triage, budget));
  Notes notes;
  std::vector<ReportPart> parts;
  if (const std::vector<DeadRecording> files = FilesOfStore(arguments, source); !files.empty()) {
    ASSIGN_OR_RETURN(parts, PartsOfStore(files, triage, budget, notes));
  } else {
    ASSIGN_OR_RETURN(parts.emplace_back(),
                     MakePart(words, source, request, catalog, budget, notes));
  }
  RETURN_IF_ERROR(WriteDocument(
      RenderReportPage(parts, IncidentsOf(source, catalog, budget), TitleOfSources(words)),
      arguments.output_file, "report", "html", request));
  PrintNotes(notes);
  return OkStatus();
}

}  // namespace jfrview
