// report: one page with the findings, charts, flame graphs and tables.
#include "tool/commands/commands.h"
#include "tool/commands/page_output.h"
#include "tool/commands/source_window.h"
#include "tool/console/console.h"
#include "tool/pages/report_page.h"

namespace jfrview {

Status RunReport(Arguments& arguments, Budget& budget) {
  const std::vector<std::string>& words = arguments.positional;
  const Request& request = arguments.request;
  ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(request.view_file));
  // A live JVM is prepared as for triage, which asks the most of it.
  ASSIGN_OR_RETURN(const Question triage, TriageOfReport(request, catalog));
  ASSIGN_OR_RETURN(Source source, OpenForQuestion(words, triage, budget));
  source.name = SourcesForShell(words);
  ASSIGN_OR_RETURN(ReportContent content, MakeReportContent(request, catalog, source, budget));
  const Notes with_paths = content.notes;
  const DirectoryHider hider(words, source);
  for (Notes* notes : content.AllNotes()) hider.Apply(*notes);
  for (Finding& finding : content.triage.findings) {
    hider.Apply(finding.evidence);
    if (content.triage.jvms > 1) hider.Apply(finding.next);
  }
  RETURN_IF_ERROR(WriteDocument(RenderReportPage(content, TitleOfSources(words), source.zone),
                                arguments.output_file, "report", "html", request));
  PrintNotes(with_paths);
  return OkStatus();
}

}  // namespace jfrview
