// print, summary and metadata.
#include "tool/commands/commands.h"
#include "tool/commands/source_window.h"
#include "tool/console/console.h"
#include "tool/print/declarations.h"
#include "tool/print/print_events.h"
#include "tool/print/summary.h"

namespace jfrview {

Status RunPrint(Arguments& arguments, Budget& budget) {
  // The agent takes a thread dump only for whoever names it.
  Preparation preparation;
  const std::string events = arguments.filter.events.value_or("");
  for (const std::string_view name : PatternsIn(events))
    preparation.dump_threads |= PreparationForEvent(name).dump_threads;
  const auto print = [&](Scan& scan) {
    RETURN_IF_ERROR(PrintEvents(scan, arguments.filter, arguments.style, PrintOut));
    // The JDK's JSON has no line end.
    if (arguments.style.syntax == PrintSyntax::kJson && TerminalWidth())
      RETURN_IF_ERROR(PrintOut("\n"));
    PrintNotes(arguments.filter.UnknownNames(scan.metadata()));
    return OkStatus();
  };
  return WithScan(arguments.positional, arguments.request, budget, print, preparation);
}

Status RunSummary(Arguments& arguments, Budget& budget) {
  return WithScan(arguments.positional, arguments.request, budget, [&](Scan& scan) {
    RETURN_IF_ERROR(RequireData(scan));
    ASSIGN_OR_RETURN(const std::string text, Summarize(scan));
    return PrintOut(text);
  });
}

Status RunMetadata(Arguments& arguments, Budget& budget) {
  return WithScan(arguments.positional, arguments.request, budget, [&](Scan& scan) {
    RETURN_IF_ERROR(RequireData(scan));
    ASSIGN_OR_RETURN(const std::string text,
                     DescribeTypes(scan, arguments.filter, arguments.with_ids));
    RETURN_IF_ERROR(PrintOut(text));
    PrintNotes(arguments.filter.UnknownNames(scan.metadata()));
    return OkStatus();
  });
}

}  // namespace jfrview
