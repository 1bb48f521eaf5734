// list and attach.
#include <absl/strings/str_join.h>
#include <absl/time/clock.h>

#include "base/saturating.h"
#include "base/text.h"
#include "parser/recording/window.h"
#include "protocol/agent_options.h"
#include "tool/commands/commands.h"
#include "tool/console/console.h"
#include "tool/sources/agent_loader.h"
#include "tool/sources/attach_client.h"
#include "tool/sources/jvm_list.h"
#include "tool/sources/listener_signal.h"
#include "tool/sources/process.h"
#include "views/render/render.h"

namespace jfrview {
namespace {

// A recording takes about a second to start, and far longer on a starved machine.
constexpr absl::Duration kRecordingPatience = absl::Seconds(30);

Value TextOrMissing(const std::string& text) {
  return text.empty() ? Value() : Value::Text(RepairUtf8(text));
}

void AddDataColumns(std::vector<Column>& columns) {
  columns.push_back({"span", "Span", {Kind::kDuration}});
  columns.push_back({"age", "Age", {Kind::kDuration}});
  columns.push_back({"size", "Size", {Kind::kNumber, Unit::kBytes}});
}

void AddDataValues(const Repository& repository, std::vector<Value>& row) {
  const std::vector<ChunkLocation>& chunks = repository.recording.chunks;
  int64_t start = INT64_MAX;
  for (const ChunkLocation& chunk : chunks) start = std::min(start, chunk.start());
  const int64_t end = EndOfData(chunks);
  const int64_t age = std::max<int64_t>(SaturatingSubtract(absl::ToUnixNanos(absl::Now()), end), 0);
  row.push_back(chunks.empty() ? Value() : Value::Integer(SaturatingSubtract(end, start)));
  row.push_back(chunks.empty() ? Value() : Value::Integer(age));
  row.push_back(repository.modified == absl::InfinitePast() ? Value()
                                                            : Value::Unsigned(repository.size));
}

Sheet RunningSheet(const std::vector<RunningJvm>& running, Notes& notes) {
  std::vector<Column> columns = {{"pid", "PID", {Kind::kNumber, Unit::kIdentifier}},
                                 {"mainClass", "Main Class", {Kind::kText}},
                                 {"version", "Version", {Kind::kText}},
                                 {"agent", "Agent", {Kind::kBoolean}},
                                 {"recording", "Recording", {Kind::kBoolean}}};
  AddDataColumns(columns);
  std::vector<std::vector<Value>> rows;
  for (const RunningJvm& jvm : running) {
    std::vector<Value>& row = rows.emplace_back(
        std::vector{Value::Integer(jvm.process.pid), TextOrMissing(jvm.main_class),
                    TextOrMissing(jvm.version), Value::Boolean(HasAgent(jvm.process)),
                    jvm.live ? Value::Boolean(!jvm.live->open_chunks.empty()) : Value()});
    AddDataValues(jvm.repository, row);
    if (!jvm.live)
      notes.push_back(
          {NoteCode::kPermission, fmt::format("{}.", jvm.process.Unreadable().message())});
    if (jvm.process.stopped)
      notes.push_back({NoteCode::kStopped, fmt::format("JVM {} is stopped.", jvm.process.pid)});
  }
  return Sheet::Of("jvms", "Running JVMs", std::move(columns), std::move(rows));
}

Sheet LeftSheet(const std::vector<LeftRepository>& all, Notes& notes) {
  std::vector<Column> columns = {{"path", "Repository", {Kind::kText}}};
  AddDataColumns(columns);
  std::vector<std::vector<Value>> rows;
  for (const LeftRepository& left : all) {
    AddDataValues(left.repository, rows.emplace_back(std::vector{TextOrMissing(left.path)}));
    if (left.repository.WasJustWritten()) {
      notes.push_back(
          {NoteCode::kUnseen, fmt::format("{} was just written to. Its JVM may still be running "
                                          "out of sight, for example in another container.",
                                          left.path)});
    }
    if (!left.repository.recording.notes.empty())
      notes.push_back(left.repository.recording.notes.front());
  }
  return Sheet::Of("repositories", "Repositories of Dead JVMs", std::move(columns),
                   std::move(rows));
}

Value AgeOf(const Run& run) {
  return Value::Integer(
      absl::ToInt64Nanoseconds(std::max(absl::Now() - run.end, absl::ZeroDuration())));
}

Sheet IncidentSheet(const std::vector<DeadRecording>& files) {
  std::vector<std::vector<Value>> rows;
  for (const auto& [run, path, size, kind] : files) {
    if (kind == DeadRecording::Kind::kRun) continue;
    rows.push_back({TextOrMissing(path), TextOrMissing(run.service),
                    Value::Text(kind == DeadRecording::Kind::kCritical ? "critical" : "warning"),
                    AgeOf(run), Value::Unsigned(size)});
  }
  return Sheet::Of("incidents", "Incidents in the Store",
                   {{"path", "File", {Kind::kText}},
                    {"service", "Service", {Kind::kText}},
                    {"severity", "Severity", {Kind::kText}},
                    {"age", "Age", {Kind::kDuration}},
                    {"size", "Size", {Kind::kNumber, Unit::kBytes}}},
                   std::move(rows));
}

Sheet StoredSheet(const std::vector<DeadRecording>& files) {
  std::vector<std::vector<Value>> rows;
  rows.reserve(files.size());
  for (const auto& [run, path, size, kind] : files) {
    if (kind != DeadRecording::Kind::kRun) continue;
    rows.push_back({TextOrMissing(path), TextOrMissing(run.service),
                    Value::Text(std::string(NameOf(run.ending))),
                    Value::Integer(absl::ToInt64Nanoseconds(run.length)), AgeOf(run),
                    Value::Unsigned(size)});
  }
  return Sheet::Of("stored", "Last Minutes in the Store",
                   {{"path", "File", {Kind::kText}},
                    {"service", "Service", {Kind::kText}},
                    {"ending", "Ending", {Kind::kText}},
                    {"ran", "Ran", {Kind::kDuration}},
                    {"age", "Age", {Kind::kDuration}},
                    {"size", "Size", {Kind::kNumber, Unit::kBytes}}},
                   std::move(rows));
}

StatusOr<AgentReport> AwaitAgent(const Process& process) {
  const absl::Duration deadline = Uptime() + kRecordingPatience;
  for (;;) {
    StatusOr<AgentReport> report =
        AskAgent(process, std::nullopt, std::max(deadline - Uptime(), absl::Seconds(1)));
    if (!report.ok() || !report->starting || Uptime() > deadline) return report;
  }
}

}  // namespace

Status RunList(Arguments& arguments, Budget& budget) {
  for (const std::string& base : arguments.positional)
    RETURN_IF_ERROR(ListDirectory(base).status());
  const std::vector<RunningJvm> running = FindRunningJvms();
  Notes notes;
  const std::vector<std::string> places = PlacesToSearch(running, arguments.positional);
  const std::vector<DeadRecording> stored = FindAllStoredFiles(places);
  const Sheet sheets[] = {RunningSheet(running, notes),
                          LeftSheet(FindLeftRepositories(running, places), notes),
                          StoredSheet(stored), IncidentSheet(stored)};
  std::string text;
  Output output{budget, text};
  if (arguments.request.format != Format::kText) {
    RETURN_IF_ERROR(Render({sheets, true, notes, std::nullopt, absl::LocalTimeZone()},
                           arguments.request, output));
  } else {
    if (sheets[0].empty()) text = "No JVM is running.\n";
    for (const Sheet& sheet : sheets) {
      if (!sheet.empty()) RETURN_IF_ERROR(RenderTextTable(sheet, {.uncut = true}, output));
    }
  }
  RETURN_IF_ERROR(PrintOut(text));
  PrintNotes(notes);
  return OkStatus();
}

Status RunAttach(Arguments& arguments, Budget& /*budget*/) {
  const std::optional<pid_t> pid = PidIn(arguments.positional.front());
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
