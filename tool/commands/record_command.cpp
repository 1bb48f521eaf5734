// record: a second recording in the JVM, which only switches events on. JFR writes all recordings'
// events to one repository, and ends this one by its own timer.
#include <fcntl.h>

#include <map>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_join.h>

#include "base/clock_time.h"
#include "base/lists.h"
#include "base/output_file.h"
#include "base/suggest.h"
#include "tool/commands/commands.h"
#include "tool/console/console.h"
#include "tool/pages/html.h"
#include "tool/sources/attach_client.h"
#include "tool/sources/jvm_choice.h"
#include "tool/sources/listener_signal.h"
#include "tool/sources/open_source.h"
#include "views/run/event_settings.h"
#include "views/run/side_query.h"

namespace jfrview {
namespace {

using EventChoices = std::map<std::string, EventSettings::Settings>;

// The last two stand in where the JDK has no samples of allocations.
constexpr std::string_view kUsualEvents[] = {"jdk.ExecutionSample",
                                             "jdk.JavaExceptionThrow",
                                             "jdk.JavaMonitorEnter",
                                             "jdk.SocketRead",
                                             "jdk.SocketWrite",
                                             "jdk.FileRead",
                                             "jdk.FileWrite",
                                             "jdk.ObjectAllocationInNewTLAB",
                                             "jdk.ObjectAllocationOutsideTLAB"};
// These stop the JVM for long, flood the recording or hold secrets, so a glob does not choose them.
constexpr std::string_view kOnlyByName[] = {"jdk.ObjectCount",
                                            "jdk.ObjectCountAfterGC",
                                            "jdk.ThreadDump",
                                            "jdk.OldObjectSample",
                                            "jdk.SystemProcess",
                                            "jdk.ProcessStart",
                                            "jdk.InitialEnvironmentVariable",
                                            "jdk.InitialSystemProperty"};

StatusOr<std::vector<std::string>> TypesToRecord(const Arguments& arguments, const Schema& schema) {
  std::vector<std::string> types;
  if (!arguments.filter.events) {
    const bool samples_allocations = !schema.Matches("jdk.ObjectAllocationSample").empty();
    for (const std::string_view name :
         std::span(kUsualEvents).first(std::size(kUsualEvents) - (samples_allocations ? 2 : 0))) {
      if (arguments.timed_methods.empty()) types.emplace_back(name);
    }
    return types;
  }
  for (const std::string_view name : PatternsIn(*arguments.filter.events)) {
    const size_t before = types.size();
    for (const Type* type : schema.Matches(name)) {
      if (!IsPattern(name) || !IsIn(kOnlyByName, type->name)) types.push_back(type->name);
    }
    if (types.size() == before)
      return UsageError("the JVM has no event type '{}'{}", name, DidYouMean(name, schema.Names()));
  }
  if (types.empty()) return UsageError("--events needs the name of an event type");
  return types;
}

StatusOr<EventChoices> ChooseEvents(const Arguments& arguments, const Source& source,
                                    Budget& budget) {
  const Window newest{.chunks = {source.recording.chunks.size() - 1}};
  Scan scan(source.recording, newest, budget, 1);
  RETURN_IF_ERROR(scan.Prepare());
  const Schema schema(scan.metadata());
  ASSIGN_OR_RETURN(const Select query, ParseBuiltin(EventSettings::kQuery));
  ASSIGN_OR_RETURN(const std::vector<Table> tables,
                   RunSideQueries({&query, 1}, newest,
                                  {arguments.request, schema, scan, source, source.zone, nullptr}));
  const EventSettings settings(tables.front(), schema, source);
  ASSIGN_OR_RETURN(const std::vector<std::string> types, TypesToRecord(arguments, schema));
  EventChoices choices;
  for (const std::string& type : types) choices[type] = settings.ToSwitchOn(type);
  if (arguments.timed_methods.empty()) return choices;
  if (schema.Matches("jdk.MethodTiming").empty())
    return DataError("--time needs a JVM of JDK 25 or later");
  choices["jdk.MethodTiming"] = {{"enabled", "true"},
                                 {"period", "endChunk"},
                                 {"filter", absl::StrJoin(arguments.timed_methods, ";")}};
  return choices;
}

std::string SettingsFile(const EventChoices& choices) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<configuration version=\"2.0\">\n";
  for (const auto& [type, settings] : choices) {
    xml += fmt::format("<event name=\"{}\">\n", HtmlText(type));
    for (const auto& [name, value] : settings)
      xml += fmt::format("<setting name=\"{}\">{}</setting>\n", name, HtmlText(value));
    xml += "</event>\n";
  }
  return xml + "</configuration>\n";
}

// JDK 8 and 11 take settings only from a file. /tmp is where the JVM has its attach socket.
Status StartRecordingIn(const Process& process, const EventChoices& choices,
                        absl::Duration duration) {
  RETURN_IF_ERROR(EnsureAttachSocket(process));
  ASSIGN_OR_RETURN(const UniqueFd folder, process.OpenDirectory("/tmp"));
  const std::string name = fmt::format("jfrview-record-{}", absl::ToUnixMicros(absl::Now()));
  const std::string file = fmt::format(".{}.jfc", name);
  const absl::Cleanup remove = [&] { unlinkat(folder.get(), file.c_str(), 0); };
  {
    const AsOwnerOf owner(process);
    const UniqueFd fd(
        openat(folder.get(), file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!fd) return DataError("cannot write the settings to its /tmp: {}", LastSystemError());
    RETURN_IF_ERROR(WriteAll(fd.get(), SettingsFile(choices)));
  }
  // It keeps next to no chunks for itself. With no file named, JFR would write one when it ends.
  const std::string command =
      fmt::format("JFR.start name={} settings=/tmp/{} duration={}s maxsize=1M filename=/dev/null",
                  name, file, absl::ToInt64Seconds(absl::Ceil(duration, absl::Seconds(1))));
  ASSIGN_OR_RETURN(const AttachReply reply, AskJvm(process, "jcmd", {command}, absl::Seconds(30)));
  if (reply.status == 0 && absl::StrContains(reply.text, "Started recording")) return OkStatus();
  return DataError("{}", absl::StripAsciiWhitespace(reply.text));
}

}  // namespace

Status RunRecord(Arguments& arguments, Budget& budget) {
  ASSIGN_OR_RETURN(arguments.positional.front(), ExpandToOne(arguments.positional.front()));
  const std::optional<pid_t> pid = PidIn(arguments.positional.front());
  if (!pid || arguments.positional.size() > 1)
    return UsageError("record takes one pid. 'jfrview list' shows the JVMs");
  ASSIGN_OR_RETURN(const Process process, FindJvmProcess(*pid));
  ASSIGN_OR_RETURN(const Source source, OpenSource(arguments.positional, {}, budget));
  // Starting a recording takes heap, and with none running the events would be kept nowhere.
  if (source.stall && source.stall->cause != Stall::Cause::kHeldBack)
    return DataError("JVM {} cannot record more now: {}", *pid, source.stall->reason);
  ASSIGN_OR_RETURN(const EventChoices choices, ChooseEvents(arguments, source, budget));
  if (const Status started = StartRecordingIn(process, choices, arguments.duration); !started.ok())
    return DataError("JVM {} did not start recording: {}", *pid, started.message());
  const std::string names =
      absl::StrJoin(choices, ", ", [](std::string* out, const auto& one) { *out += one.first; });
  return PrintOut(fmt::format(
      "JVM {0} records {1} until {2}, and then stops by itself.{4}\nNext: jfrview view {3} {0}\n",
      *pid, Printable(names),
      FormatClockTime(absl::ToUnixNanos(absl::Now() + arguments.duration), source.zone),
      !arguments.timed_methods.empty() ? "method-timing" : "events-by-count",
      arguments.timed_methods.empty()
          ? ""
          : "\nA method that is missing from that view is misspelt, or its class was not loaded."));
}

}  // namespace jfrview
