#include "test/fuzz/targets.h"

#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "agent/attach/command_line.h"
#include "agent/attach/commands.h"
#include "agent/attach/jcmd_help.h"
#include "base/output_file.h"
#include "base/text.h"
#include "protocol/agent_report.h"
#include "tool/print/declarations.h"
#include "tool/print/print_events.h"
#include "tool/print/summary.h"
#include "tool/scrub/scrub.h"
#include "tool/sources/thread_dumps.h"
#include "views/catalog/view_file.h"
#include "views/render/render_answer.h"

namespace jfrview {
namespace {

void Require(bool promise, const char* what) {
  if (!promise) throw std::logic_error(what);
}

void RequireText(std::string_view text) {
  Require(RepairUtf8(text) == text, "the output is not UTF-8");
  Require(std::none_of(text.begin(), text.end(),
                       [](uint8_t c) { return c < ' ' && c != '\n' && c != '\r' && c != '\t'; }),
          "the output has a control character");
}

const Catalog& BuiltinCatalog() {
  static const Catalog catalog = Catalog::Builtin();
  return catalog;
}

// The input chooses how it is read by its length or its sum, so that it stays an ordinary file.
Request RequestFor(size_t choice) {
  return {.format = static_cast<Format>(choice % 4),
          .max_age = choice % 5 == 0 ? std::optional(absl::Seconds(3)) : std::nullopt,
          .width = choice % 7 == 0 ? 60 : 0,
          .cell_height = static_cast<int>(choice % 3)};
}

// As in the agent, so a request that outlasts it by much has a loop that never checks.
Budget ShortBudget() { return Budget({.time = absl::Seconds(2), .memory = 128 << 20}); }

bool Answers(const Request& request, const Source& source) {
  Budget budget = ShortBudget();
  const StatusOr<std::string> text = TextOfAnswer(request, source, {budget});
  RequireText(text.ok() ? *text : PrintableMessage(text.status()));
  return text.ok();
}

bool AnswersOfThreads(const Source& source, size_t choice) {
  Request request = RequestFor(choice);
  request.view = std::array{"threads", "blockers", "time-by-site", "blocked-by-site",
                            "slow-io"}[choice / 4 % 5];
  return Answers(request, source);
}

void PrintAsTheJdk(const Recording& recording, size_t choice) {
  Budget budget = ShortBudget();
  Scan scan(recording, ChooseWindow(recording.chunks, {}), budget, 1);
  if (!scan.Prepare().ok()) return;
  if (choice % 6 == 4) return RequireText(Summarize(scan).value_or(""));
  if (choice % 6 == 5) return RequireText(DescribeTypes(scan, {}, true).value_or(""));
  size_t printed = 0;
  PrintEvents(scan, {}, {static_cast<PrintSyntax>(choice % 6), choice % 12 > 6, 2},
              [&](std::string_view text) {
                RequireText(text);
                return (printed += text.size()) < 200'000 ? OkStatus() : absl::CancelledError();
              })
      .IgnoreError();
}

// What it writes must have no damage, whatever it read.
void ScrubAndRead(const Recording& recording, size_t choice) {
  Budget budget = ShortBudget();
  Scan scan(recording, ChooseWindow(recording.chunks, {}), budget, 1);
  const std::string path = fmt::format("{}/jfrview-fuzz-{}.jfr",
                                       std::filesystem::temp_directory_path().string(), getpid());
  ScrubRules rules{
      .redaction = {.patterns = {"a.", "\\."}, .secrets = true, .pseudonyms = choice % 2 == 0}};
  if (choice % 3 == 0) rules.redaction.fields = {"*.name"};
  if (choice % 5 == 0) rules.selection.condition = "stackTrace.topFrame LIKE '%a%'";
  if (!scan.Prepare().ok()) return;
  const StatusOr<ScrubReport> report = Scrub(scan, rules, path);
  const StatusOr<std::string> bytes = ReadWholeFile(path, UINT64_MAX);
  unlink(path.c_str());
  Require(report.ok() == bytes.ok(), "a scrub that failed has left a file, or the reverse");
  if (!report.ok()) return;
  RequireText(Describe(*report));
  const StatusOr<Recording> copy = RecordingOf(*bytes);
  Require(copy.ok() && copy->notes.empty(), "a scrub has written damage");
}

}  // namespace

StatusOr<Recording> RecordingOf(std::string_view bytes) {
  const auto file = std::make_shared<File>(UniqueFd(memfd_create("recording", MFD_CLOEXEC)));
  RETURN_IF_ERROR(WriteAll(file->fd(), bytes));
  ASSIGN_OR_RETURN(Recording recording, FindChunks(*file, "recording"));
  for (ChunkLocation& chunk : recording.chunks) chunk.held = file;
  SortAndNumber(recording.chunks);
  return recording;
}

StatusOr<std::string> TextOfAnswer(const Request& request, const Source& source,
                                   Resources resources) {
  ASSIGN_OR_RETURN(const Question question, Question::Resolve(request, BuiltinCatalog()));
  ASSIGN_OR_RETURN(const Answer answer, AnswerQuestion(question, source, resources));
  return RenderAnswerForJcmd(answer, request, resources.budget);
}

bool FuzzChunk(std::string_view bytes) {
  StatusOr<Recording> recording = RecordingOf(bytes);
  if (!recording.ok()) return false;
  Source source{.recording = *std::move(recording)};
  size_t choice = 0;
  for (const uint8_t byte : bytes) choice += byte;
  PrintAsTheJdk(source.recording, choice / 3);
  if (choice % 7 == 0) ScrubAndRead(source.recording, choice);
  MoveSamples(source.recording, source.samples);
  if (source.recording.chunks.empty()) source.recording = source.samples;
  if (!source.samples.chunks.empty()) AnswersOfThreads(source, choice);
  Request request = RequestFor(choice);
  const std::vector<const View*> views = BuiltinCatalog().Views();
  request.view = views[choice % views.size()]->name;
  request.limit = 20;
  if (choice % 11 == 0 || request.view.starts_with("calle")) request.stack = "*a*";
  if (choice % 13 == 0) request.thread = "*e*";
  if (choice % 10 == 0) request.compare = kPreviousWindow;
  Answers(request, source);
  request.compare.clear();
  request.view = std::array{"all-events", "hot-methods",        "allocation-by-site",
                            "types",      "contention-by-site", "flame"}[choice / 7 % 6];
  return Answers(request, source);
}

bool FuzzDump(std::string_view text) {
  const File file(UniqueFd(memfd_create("dump", MFD_CLOEXEC)));
  Require(WriteAll(file.fd(), text).ok(), "the input could not be written");
  ThreadDumps dumps;
  const StatusOr<bool> added = dumps.Add(file, "dump");
  RequireText(PrintableMessage(added.status()));
  if (!added.value_or(false)) return false;
  StatusOr<Recording> recording = std::move(dumps).ToRecording();
  return recording.ok() && AnswersOfThreads({.recording = *std::move(recording)}, text.size());
}

bool FuzzSql(std::string_view text) {
  static const std::string sample = ReadWholeFile(SAMPLE_RECORDING, UINT64_MAX).value();
  // The first chunk is left out, as its thousand samples only slow the search.
  static const Source source{
      .recording =
          RecordingOf(sample.substr(RecordingOf(sample).value().chunks[1].offset)).value()};
  NamedQueries named;
  RequireText(PrintableMessage(ParseViewFile("views", std::string(text), named).status()));
  Request request = RequestFor(text.size());
  request.query = text;
  return Answers(request, source);
}

bool FuzzAttach(std::string_view bytes) {
  using State = RequestPrefix::State;
  const RequestPrefix prefix = RequestPrefix::Parse(bytes);
  // The router decides on a part of the request, and must not come to regret it.
  const RequestPrefix earlier = RequestPrefix::Parse(bytes.substr(0, bytes.size() / 2));
  Require(earlier.state == State::kPartial || earlier.state == prefix.state, "the state changed");
  Require(!earlier.command || earlier.command == prefix.command, "the command changed");
  WithOurCommandsListed(std::string(bytes));
  if (prefix.state != State::kWhole) return false;

  const RequestPrefix again = RequestPrefix::Parse(prefix.request.Encode());
  Require(again.state == State::kWhole && again.request.arguments == prefix.request.arguments,
          "a relayed request differs");
  const std::string_view line = prefix.request.first_argument();
  AsksForJson(line);
  DecodePreparation(line);
  ParseAgentOptions(line);
  for (const StatusOr<ViewCommand>& command : {ParseViewCommand(line), ParseQueryCommand(line)}) {
    RequireText(PrintableMessage(command.status()));
    Require(!command.ok() || command->request.view_file.empty(), "a client has named a file");
  }
  return true;
}

}  // namespace jfrview
