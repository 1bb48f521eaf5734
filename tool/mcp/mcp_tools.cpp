#include "tool/mcp/mcp_tools.h"

#include <sys/stat.h>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/clock_time.h"
#include "base/suggest.h"
#include "base/text.h"
#include "tool/host/host_triage.h"
#include "tool/host/jvm_listing.h"
#include "tool/mcp/call_budget.h"
#include "views/answer_question.h"
#include "views/render/help.h"
#include "views/render/render_answer.h"

namespace jfrview {
namespace {

constexpr size_t kLongestText = 16'000;
constexpr size_t kLongestNotes = 4'000;
constexpr int kUsualRows = 25;
constexpr int kMostRows = 200;

std::string CutTo(std::string text, size_t most, std::string_view advice) {
  if (text.size() <= most) return text;
  const size_t line_end = text.rfind('\n', most);
  text.resize(line_end != std::string::npos && line_end > most / 2 ? line_end : most);
  return fmt::format("{}\n[This is cut off here, since it is too long.{}]\n", RepairUtf8(text),
                     advice);
}

// The notes must survive the cut.
std::string WithNotes(std::string_view text, const Notes& notes) {
  std::string lines;
  for (const Note& note : notes) lines += fmt::format("Note: {}\n", Printable(note.message));
  absl::StrReplaceAll({{" Use limit=0 to show them all.", ""}}, &lines);
  return CutTo(std::string(absl::StripAsciiWhitespace(text)) + "\n", kLongestText,
               " Ask for fewer rows or columns.") +
         (lines.empty() ? "" : "\n") + CutTo(std::move(lines), kLongestNotes, "");
}

// jcmd's options name no file. Those that unmask or walk the heap are no tool's parameters.
StatusOr<Request> RequestOf(const McpArguments& arguments, const McpContext& context) {
  Request request{.view_file = context.view_file};
  OptionSetter options(RequestOptions(Frontend::kJcmd), request);
  for (const auto& [name, value] : arguments) {
    if (options.Find(name).ok()) RETURN_IF_ERROR(options.Set(name, value));
  }
  if (request.limit && (*request.limit < 1 || *request.limit > kMostRows))
    return UsageError("limit must be from 1 to {}", kMostRows);
  return request;
}

// A pipe could be this server's own input, and would block it.
StatusOr<std::string> SourceOf(const McpArguments& arguments) {
  const std::string& word = arguments.at("source");
  struct stat info{};
  const bool exists = stat(word.c_str(), &info) == 0;
  if (word == "-" || (exists && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode)))
    return UsageError("the source must be a pid, all, name:SERVICE, a file or a directory");
  return word;
}

// Gives the rows to show, and asks for one more, to know whether there are more.
size_t LimitRows(Question& question) {
  const bool is_query = question.statement && question.statement->form == Statement::Form::kSelect;
  const bool is_view = question.kind == Question::Kind::kView;
  if (!is_query && !is_view && question.kind != Question::Kind::kEvents) return kMostRows;
  const Select* query = is_query  ? &question.statement->select
                        : is_view ? &question.views.front()->recipes.front().query
                                  : nullptr;
  auto& limit = question.request.limit;
  if (!limit && query != nullptr && query->limit) return kMostRows;
  limit = limit.value_or(kUsualRows) + 1;
  return *limit - 1;
}

// An assistant copies names into its next call, so only what would end a cell stays escaped.
std::string WithPlainNames(std::string_view markdown) {
  std::string text;
  for (size_t i = 0; i < markdown.size(); ++i) {
    if (markdown[i] == '\\' && i + 1 < markdown.size() && markdown[i + 1] != '|') ++i;
    text += markdown[i];
  }
  return text;
}

StatusOr<std::string> AnswerOf(Request request, const McpArguments& arguments,
                               const McpContext& context) {
  ASSIGN_OR_RETURN(const std::string word, SourceOf(arguments));
  ASSIGN_OR_RETURN(Question question, Question::Resolve(std::move(request), context.catalog));
  Request& asked = question.request;
  if (question.is_collection()) return UsageError("ask for one view at a time");
  if (question.kind == Question::Kind::kTriage) {
    asked.format = Format::kText;
    ASSIGN_OR_RETURN(const std::optional<HostTriage> host,
                     HostTriage::Of({&word, 1}, {.request = asked, .patience = kLongestCall}));
    if (host) {
      ASSIGN_OR_RETURN(const std::string text, host->Render(asked));
      return WithNotes(text, host->notes);
    }
  }
  const size_t most = LimitRows(question);
  CallBudget call;
  ASSIGN_OR_RETURN(
      const Source source,
      call.Explained(OpenChosenSources({&word, 1}, question.NeededPreparation(), call.budget)));
  ASSIGN_OR_RETURN(Answer answer, call.Explained(AnswerQuestion(question, source, {call.budget})));
  Notes notes = answer.AllNotes();
  if (auto* tables = std::get_if<Tables>(&answer.content)) {
    for (Sheet& sheet : tables->sheets) {
      if (sheet.table.shown <= most) continue;
      sheet.table.shown = most;
      notes.push_back({NoteCode::kLimit, fmt::format("There are more than these {} rows.", most)});
    }
  }
  ASSIGN_OR_RETURN(std::string text, call.Explained(RenderAnswer(answer, asked, call.budget)));
  if (asked.format == Format::kMarkdown) text = WithPlainNames(text);
  if (const std::optional<TimeSpan> span = answer.span();
      span && question.kind != Question::Kind::kTriage)
    text.insert(0, fmt::format("Timespan: {}\n", FormatClockSpan(*span, answer.zone)));
  return WithNotes(text, notes);
}

StatusOr<std::string> CallList(const McpArguments& arguments, const McpContext& context) {
  std::vector<std::string> bases;
  if (arguments.contains("directory")) bases.push_back(arguments.at("directory"));
  ASSIGN_OR_RETURN(const JvmListing listing,
                   ListJvms(bases, {.view_file = context.view_file}, kLongestCall));
  return WithNotes(listing.text, listing.notes);
}

StatusOr<std::string> CallTriage(const McpArguments& arguments, const McpContext& context) {
  ASSIGN_OR_RETURN(Request request, RequestOf(arguments, context));
  request.view = kTriageView;
  return AnswerOf(std::move(request), arguments, context);
}

StatusOr<std::string> CallView(const McpArguments& arguments, const McpContext& context) {
  ASSIGN_OR_RETURN(Request request, RequestOf(arguments, context));
  request.view = arguments.at("view");
  const bool is_flame = absl::EqualsIgnoreCase(request.view, kFlameView);
  if (is_flame && !request.limit) request.limit = kUsualRows;
  // Text cuts names to fit its columns, but only text shows the tree of waits.
  const View* view = context.catalog.Find(request.view);
  if (!is_flame && (view == nullptr || !view->is_wait_tree)) request.format = Format::kMarkdown;
  return AnswerOf(std::move(request), arguments, context);
}

StatusOr<std::string> CallQuery(const McpArguments& arguments, const McpContext& context) {
  ASSIGN_OR_RETURN(Request request, RequestOf(arguments, context));
  request.query = arguments.at("sql");
  request.format = Format::kMarkdown;
  return AnswerOf(std::move(request), arguments, context);
}

StatusOr<std::string> CallSchema(const McpArguments& arguments, const McpContext& context) {
  if (arguments.contains("source")) {
    const auto event = arguments.find("event");
    return AnswerOf(
        {.query = event == arguments.end() ? "SHOW EVENTS" : "SHOW FIELDS " + event->second,
         .format = Format::kMarkdown},
        arguments, context);
  }
  if (arguments.contains("event")) return UsageError("the fields of an event type need a source");
  std::string text;
  for (const HelpSection& section : ViewSections(context.catalog)) {
    text += fmt::format("\n{}\n", section.heading);
    for (const auto& [name, description] : section.entries)
      text += Printable(fmt::format("- {}: {}", name, description)) + "\n";
  }
  return WithNotes(text, {});
}

constexpr McpParameter kSourceParameter = {
    "source",
    "The pid of a running JVM, name:GLOB for the JVMs of a service, all for every JVM, or the path "
    "of a recording, thread dump, repository or store",
    true};

std::vector<McpParameter> WithOptions(std::vector<McpParameter> parameters,
                                      std::initializer_list<std::string_view> names) {
  for (const Option<Request>& option : RequestOptions(Frontend::kJcmd)) {
    if (!IsIn(names, option.name)) continue;
    if (option.name == "limit") {
      parameters.push_back({option.name, "The most rows to show, up to 200", false, true});
    } else {
      parameters.push_back({option.name, option.description});
    }
  }
  return parameters;
}

}  // namespace

std::span<const McpTool> McpTools() {
  static const std::vector<McpTool> kTools = {
      {"list",
       "List the running JVMs with their service, vital signs and worst finding, and the "
       "recordings and incidents that JVMs have left. Each pid or path is a source for the other "
       "tools.",
       {{"directory", "A further directory to search for recordings"}},
       CallList},
      {"triage",
       "Diagnose a JVM: what is wrong, since when, the responsible method, and what to look at "
       "next. "
       "Start here. For a running JVM the default window is the last 10 minutes. With the source "
       "all, it gives a line for each JVM, worst first.",
       WithOptions({kSourceParameter}, {"maxage", "from", "to", "app", "compare"}), CallTriage},
      {"view",
       "Show one ready-made table. The most useful are threads and blockers for hangs, "
       "time-by-site "
       "for latency, hot-methods for CPU, allocation-by-site, heap-growth-by-site and gc for "
       "memory, "
       "exception-by-site, timeline for when it began, incidents for the past, and callers with "
       "the "
       "option stack. compare is previous or yesterday. The tool schema lists all views.",
       WithOptions({{"view", "The name of a view or of an event type", true}, kSourceParameter},
                   {"maxage", "from", "to", "thread", "stack", "app", "compare", "type", "limit"}),
       CallView},
      {"query",
       "Run SQL over the events, where no view answers. Event types are the tables, and fields can "
       "be paths such as stackTrace.topFrame. Durations and sizes are written as 10ms or 5MB. "
       "OWN_FRAME(stackTrace) is the application's innermost method. Example: SELECT host, "
       "SUM(duration) AS total FROM SocketRead WHERE duration > 50ms GROUP BY host ORDER BY total "
       "DESC",
       WithOptions({{"sql", "One SELECT statement", true}, kSourceParameter},
                   {"maxage", "from", "to", "thread", "stack", "app", "limit"}),
       CallQuery},
      {"schema",
       "Say what can be asked. With no arguments: all views. With a source: its event types. With "
       "a "
       "source and an event type: the fields of that type.",
       {{kSourceParameter.name, kSourceParameter.description},
        {"event", "An event type, such as SocketRead"}},
       CallSchema}};
  return kTools;
}

StatusOr<std::string> CallMcpTool(const McpTool& tool, const McpArguments& arguments,
                                  const McpContext& context) {
  std::vector<std::string_view> names;
  for (const McpParameter& parameter : tool.parameters) {
    names.push_back(parameter.name);
    if (parameter.is_required && !arguments.contains(parameter.name))
      return UsageError("the argument {} is missing", parameter.name);
  }
  for (const auto& [name, value] : arguments) {
    if (!IsIn(names, name))
      return UsageError("unknown argument '{}'. {} takes {}", name, tool.name,
                        absl::StrJoin(names, ", "));
  }
  try {
    return tool.run(arguments, context);
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory. Narrow the request with maxage");
  }
}

}  // namespace jfrview
