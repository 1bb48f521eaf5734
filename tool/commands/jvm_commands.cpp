// list and attach.
#include <absl/strings/str_join.h>

#include "protocol/agent_options.h"
#include "tool/commands/commands.h"
#include "tool/console/console.h"
#include "tool/host/jvm_listing.h"
#include "tool/sources/agent_loader.h"
#include "tool/sources/attach_client.h"
#include "tool/sources/jvm_choice.h"
#include "tool/sources/listener_signal.h"

namespace jfrview {
namespace {

// A recording takes about a second to start, and far longer on a starved machine.
constexpr absl::Duration kRecordingPatience = absl::Seconds(30);

StatusOr<AgentReport> AwaitAgent(const Process& process) {
  const absl::Duration deadline = Uptime() + kRecordingPatience;
  for (;;) {
    StatusOr<AgentReport> report =
        AskAgent(process, std::nullopt, std::max(deadline - Uptime(), absl::Seconds(1)));
    if (!report.ok() || !report->starting || Uptime() > deadline) return report;
  }
}

}  // namespace

Status RunList(Arguments& arguments, Budget& /*budget*/) {
  arguments.request.terminal_width = TerminalWidth().value_or(0);
  ASSIGN_OR_RETURN(const JvmListing listing, ListJvms(arguments.positional, arguments.request));
  RETURN_IF_ERROR(PrintOut(listing.text));
  PrintNotes(listing.notes);
  return OkStatus();
}

Status RunAttach(Arguments& arguments, Budget& /*budget*/) {
  ASSIGN_OR_RETURN(const std::string word, ExpandToOne(arguments.positional.front()));
  const std::optional<pid_t> pid = PidIn(word);
  if (!pid)
    return UsageError("'{}' is not a pid. 'jfrview list' shows the JVMs",
                      arguments.positional.front());
  const std::string options = absl::StrJoin(std::span(arguments.positional).subspan(1), ",");
  const ParsedAgentOptions parsed = ParseAgentOptions(options, false);
  if (!parsed.problems.empty()) return UsageError("{}", parsed.problems.front());
  ASSIGN_OR_RETURN(const Process process, Process::Find(*pid));
  const bool was_loaded = HasAgent(process);
  if (was_loaded && !options.empty())
    return DataError("the agent is already loaded in JVM {}, and takes options only as it loads",
                     process.pid);
  if (const Status reached =
          was_loaded ? EnsureAttachSocket(process) : LoadAgentInto(process, options);
      !reached.ok()) {
    return IsUsageError(reached)
               ? reached
               : DataError("cannot attach to process {}: {}", process.pid, reached.message());
  }
  StatusOr<AgentReport> report = AwaitAgent(process);
  if (was_loaded && report.ok() && !report->writing) {
    RETURN_IF_ERROR(AskJvm(process, kReportOperation,
                           {EncodePreparation(std::nullopt), std::string(kStartRecording)},
                           kRecordingPatience)
                        .status());
    report = AwaitAgent(process);
  }
  if (!report.ok())
    return DataError("the agent is loaded in JVM {}, but the request to it failed: {}", process.pid,
                     report.status().message());
  if (!report->problems.empty())
    return DataError("the agent is loaded in JVM {}, but {}", process.pid,
                     absl::StrJoin(report->problems, "; "));
  const std::string_view state =
      report->starting ? "Its recording is still starting"
                       : (report->writing ? "It is recording" : "No recording is running");
  return PrintOut(
      fmt::format("The agent is {2}loaded in JVM {0}. {1}.\nNext: jfrview view hot-methods {0}\n",
                  process.pid, state, was_loaded ? "already " : ""));
}

}  // namespace jfrview
