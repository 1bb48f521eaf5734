// view and query.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/source_window.h"

namespace jfrview {
namespace {

Status AnswerAndPrint(Arguments& arguments, Budget& budget) {
  Request& request = arguments.request;
  request.terminal_width = TerminalWidth().value_or(0);
  ASSIGN_OR_RETURN(const Catalog catalog, LoadCatalog(request));
  ASSIGN_OR_RETURN(const Source source, OpenForTool(std::span(arguments.positional).subspan(1),
                                                    PreparationFor(request, catalog), budget));
  ASSIGN_OR_RETURN(const Answer answer, AnswerRequest(request, catalog, source, budget));
  RETURN_IF_ERROR(PrintOut(answer.text));
  PrintNotes(answer.notes);
  return OkStatus();
}

}  // namespace

Status RunView(Arguments& arguments, Budget& budget) {
  arguments.request.view = arguments.positional.front();
  return AnswerAndPrint(arguments, budget);
}

Status RunQuery(Arguments& arguments, Budget& budget) {
  arguments.request.query = arguments.positional.front();
  return AnswerAndPrint(arguments, budget);
}

}  // namespace jfrview
