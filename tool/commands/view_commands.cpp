// triage, view and query.
#include "base/text.h"
#include "tool/commands/commands.h"
#include "tool/commands/source_window.h"
#include "tool/console/console.h"
#include "tool/host/host_triage.h"
#include "tool/sources/attach_client.h"
#include "tool/sources/process.h"
#include "views/answer_question.h"
#include "views/render/render_answer.h"

namespace jfrview {
namespace {

Status PrintAgentStatus(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::string word, ExpandToOne(arguments.positional[1]));
  const std::optional<pid_t> pid = PidIn(word);
  if (!pid || arguments.positional.size() > 2)
    return UsageError(
        "the view status describes the agent in a running JVM, so its source must be a pid");
  ASSIGN_OR_RETURN(const Process process, Process::Find(*pid));
  if (!HasAgent(process))
    return DataError("process {0} has no agent. Load it with: jfrview attach {0}", process.pid);
  const std::string line = fmt::format("JFR.view status format={} width={}",
                                       NameOf(arguments.request.format), arguments.request.width);
  const StatusOr<AttachReply> reply = AskJvm(process, "jcmd", {line}, absl::Seconds(7));
  if (!reply.ok())
    return DataError("cannot ask the agent in JVM {}: {}", process.pid, reply.status().message());
  if (reply->status != 0 || reply->is_agent_error()) return DataError("{}", reply->text);
  return PrintOut(arguments.request.format == Format::kCsv ? reply->text
                                                           : PrintableBlock(reply->text));
}

Status PrintHostTriage(const HostTriage& triage, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::string text, triage.Render(arguments.request));
  Status printed = PrintOut(text);
  if (printed.ok()) PrintNotes(triage.notes);
  const std::vector<Checkup>& all = triage.checkups;
  if (IsDataError(printed)) return printed;
  if (std::ranges::none_of(all, [](const Checkup& one) { return one.triage.ok(); }))
    return DataError("no JVM could be checked");
  if (!arguments.fail_on) return printed;
  for (const Checkup& one : all) {
    if (one.triage.ok() && one.triage->WorstSeverity() >= arguments.fail_on)
      return absl::AbortedError("");
  }
  // A health check must not pass because it saw nothing.
  for (const Checkup& one : all) {
    if (one.source.lack.ok() && !one.is_checked())
      return DataError("nothing was checked of {}", one.source.word);
  }
  return printed;
}

Status AnswerAndPrint(Arguments& arguments, size_t first_source, Budget& budget) {
  Request& request = arguments.request;
  request.unicode = true;
  request.terminal_width = TerminalWidth().value_or(0);
  ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(request.view_file));
  if (AsksForStatus(request, catalog)) return PrintAgentStatus(arguments);
  ASSIGN_OR_RETURN(const Question question, Question::Resolve(request, catalog));
  const auto words = std::span(arguments.positional).subspan(first_source);
  if (question.kind == Question::Kind::kTriage) {
    ASSIGN_OR_RETURN(const std::optional<HostTriage> host, HostTriage::Of(words, {request}));
    if (host) return PrintHostTriage(*host, arguments);
  }
  ASSIGN_OR_RETURN(const Source source, OpenForQuestion(words, question, budget));
  ASSIGN_OR_RETURN(const Answer answer,
                   AnswerQuestion(question, source, {.budget = budget, .may_spill = true}));
  ASSIGN_OR_RETURN(const std::string text, RenderAnswer(answer, request, budget, PrintOut));
  Status printed = PrintOut(text);
  if (printed.ok()) PrintNotes(answer.AllNotes());
  if (!arguments.fail_on || IsDataError(printed)) return printed;
  const auto* triage = std::get_if<Triage>(&answer.content);
  if (triage != nullptr && triage->WorstSeverity() >= arguments.fail_on)
    return absl::AbortedError("");
  // A health check must not pass because it saw nothing.
  if (!answer.span()) return DataError("nothing was checked, since the window has no data");
  if (triage == nullptr || triage->rules_checked() == 0)
    return DataError(
        "nothing was checked, since the recording lacks the events that the rules need");
  return printed;
}

}  // namespace

Status RunTriage(Arguments& arguments, Budget& budget) {
  arguments.request.view = kTriageView;
  return AnswerAndPrint(arguments, 0, budget);
}

Status RunView(Arguments& arguments, Budget& budget) {
  arguments.request.view = arguments.positional.front();
  return AnswerAndPrint(arguments, 1, budget);
}

Status RunQuery(Arguments& arguments, Budget& budget) {
  arguments.request.query = arguments.positional.front();
  return AnswerAndPrint(arguments, 1, budget);
}

}  // namespace jfrview
