#include "cli/commands.h"

#include <algorithm>
#include <cstdio>
#include <new>

#include "base/file.h"
#include "base/parallel.h"
#include "base/suggest.h"
#include "cli/arguments.h"
#include "views/answer.h"
#include "views/help.h"

namespace jfrview {
namespace {

// Each holds a chunk in memory.
constexpr int kMaxThreads = 4;

Status Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return OkStatus();
  }
  return DataError("cannot write the output: {}", LastSystemError());
}

void PrintToStderr(const std::string& line) { std::fprintf(stderr, "%s\n", line.c_str()); }

StatusOr<Catalog> LoadCatalog(const Request& request) {
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Builtin());
  if (!request.view_file.empty()) RETURN_IF_ERROR(catalog.AddFile(request.view_file));
  return catalog;
}

Status PrintHelp(const Request& request = {}) {
  ASSIGN_OR_RETURN(const Catalog catalog, LoadCatalog(request));
  return Print(fmt::format(
      "jfrview shows JDK Flight Recorder data as tables.\n\n"
      "Usage:\n"
      "  jfrview view [OPTION]... VIEW FILE\n"
      "  jfrview query [OPTION]... SQL FILE\n"
      "  jfrview help\n"
      "  jfrview --version\n\n"
      "{}\n{}\n"
      "Examples:\n"
      "  jfrview view hot-methods app.jfr\n"
      "  jfrview view --maxage 5m --format json gc app.jfr\n"
      "  jfrview query 'SELECT host, SUM(duration) FROM SocketRead GROUP BY host' app.jfr\n",
      ListOptions(Frontend::kTool), ListViews(catalog)));
}

Status AnswerCommand(bool is_query, std::span<const std::string_view> words) {
  ASSIGN_OR_RETURN(Arguments arguments, ParseArguments(words));
  if (arguments.help) return PrintHelp(arguments.request);
  if (arguments.positional.size() != 2) {
    if (is_query)
      return UsageError(
          "query takes SQL in quotes and a file, as in: jfrview query 'SHOW EVENTS' app.jfr");
    return UsageError("view takes a view and a file, as in: jfrview view hot-methods app.jfr");
  }
  (is_query ? arguments.request.query.emplace() : arguments.request.view) = arguments.positional[0];
  ASSIGN_OR_RETURN(const Catalog catalog, LoadCatalog(arguments.request));
  Source source{.zone = absl::LocalTimeZone(),
                .threads = std::min(UsableProcessors(), kMaxThreads)};
  ASSIGN_OR_RETURN(source.recording, OpenRecordingFile(arguments.positional[1]));
  Budget unlimited;
  ASSIGN_OR_RETURN(const Answer answer,
                   AnswerRequest(arguments.request, catalog, source, unlimited));
  RETURN_IF_ERROR(Print(answer.text));
  for (const Note& note : answer.notes) PrintToStderr("Note: " + note.message);
  return OkStatus();
}

Status Dispatch(std::span<const std::string_view> words) {
  if (words.empty())
    return UsageError("a command is missing, as in: jfrview view hot-methods app.jfr");
  const std::string_view command = words.front();
  if (command == "view" || command == "query")
    return AnswerCommand(command == "query", words.subspan(1));
  if (command == "help" || command == "--help" || command == "-h") return PrintHelp();
  if (command == "--version") return Print("jfrview " JFRVIEW_VERSION "\n");
  constexpr std::string_view kCommands[] = {"view", "query", "help", "--version"};
  return UsageError("unknown command '{}'{}", command, DidYouMean(command, kCommands));
}

}  // namespace

int RunCommand(std::span<const std::string_view> words) {
  Status status;
  try {
    status = Dispatch(words);
  } catch (const std::bad_alloc&) {
    status = absl::ResourceExhaustedError(
        "out of memory. Narrow the request with --maxage or --maxsize");
  }
  if (status.ok()) return 0;
  PrintToStderr("jfrview: " + PrintableMessage(status));
  if (!IsUsageError(status)) return 1;
  PrintToStderr("'jfrview help' lists the commands, options and views.");
  return 2;
}

}  // namespace jfrview
