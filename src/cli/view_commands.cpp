// view and query.
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/source_window.h"
#include "sources/attach_client.h"
#include "sources/open_source.h"
#include "views/make_sheets.h"

namespace jfrview {
namespace {

Status PrintAgentStatus(const Arguments& arguments) {
  const std::optional<pid_t> pid = PidIn(arguments.positional[1]);
  if (!pid || arguments.positional.size() > 2)
    return UsageError("status is about the agent in a running JVM, and takes its pid");
  ASSIGN_OR_RETURN(const Process process, Process::Find(*pid));
  if (!HasAgent(process))
    return DataError("process {0} has no agent. Load it with: jfrview attach {0}", process.pid);
  const std::string line = fmt::format("JFR.view status format={} width={}",
                                       NameOf(arguments.request.format), arguments.request.width);
  const StatusOr<AttachReply> reply = AskJvm(process, "jcmd", {line}, absl::Seconds(7));
  if (!reply.ok())
    return DataError("cannot ask the agent in JVM {}: {}", process.pid, reply.status().message());
  if (reply->status != 0 || reply->text.starts_with("Error:")) return DataError("{}", reply->text);
  return PrintOut(arguments.request.format == Format::kCsv ? reply->text
                                                           : PrintableBlock(reply->text));
}

Status AnswerAndPrint(Arguments& arguments, Budget& budget) {
  Request& request = arguments.request;
  request.unicode = true;
  request.terminal_width = TerminalWidth().value_or(0);
  ASSIGN_OR_RETURN(const Catalog catalog, LoadCatalog(request));
  if (IsStatusView(request, catalog)) return PrintAgentStatus(arguments);
  ASSIGN_OR_RETURN(const Source source, OpenForRequest(std::span(arguments.positional).subspan(1),
                                                       request, catalog, budget));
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
