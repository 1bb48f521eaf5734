#include "cli/run.h"

#include <malloc.h>
#include <sys/resource.h>
#include <csignal>
#include <new>

#include <absl/strings/match.h>
#include "base/suggest.h"
#include "cli/command_table.h"
#include "cli/console.h"
#include "cli/source_window.h"
#include "protocol/agent_options.h"
#include "views/help.h"

namespace jfrview {
namespace {

constexpr std::string_view kAboutSources =
    "A SOURCE is the pid of a running JVM, a repository directory or the folder above it, a file, "
    "or\n"
    "- for stdin. Files may be packed with gzip, zip, LZ4 or zstd. Several are read as one.\n";

std::string ViewNames(const Catalog& catalog) {
  constexpr size_t kLineWidth = 100;
  std::string text = "Views, which 'jfrview help view' describes:\n ";
  for (const View* view : catalog.Views()) {
    if (view->group == kFlameGroup) continue;
    if (text.size() - text.rfind('\n') + view->name.size() > kLineWidth) text += "\n ";
    text += " " + view->name;
  }
  return text + "\n";
}

std::string Overview(const Catalog& catalog) {
  HelpEntries entries;
  for (const Command& command : ToolCommands()) entries.emplace_back(command.name, command.summary);
  entries.emplace_back("help [COMMAND]", "Show a command's options and examples");
  entries.emplace_back("--version", "Show the version");
  return fmt::format(
      "jfrview shows JDK Flight Recorder data from running JVMs, dead ones and files.\n\n"
      "Usage: jfrview COMMAND [OPTION]... [SOURCE]...\n\n{}\n{}\n{}\n"
      "Examples:\n"
      "  jfrview list\n"
      "  jfrview view hot-methods 4711\n"
      "  jfrview view gc app.jfr.gz\n"
      "  jfrview assemble --maxage 5m 4711 incident.jfr\n",
      ListEntries("Commands", entries), ViewNames(catalog), kAboutSources);
}

StatusOr<std::string> HelpFor(const Command& command, const Request& request) {
  std::string text = fmt::format("{}.\n\nUsage: jfrview {} {}\n\n", command.summary, command.name,
                                 command.operands);
  if (!command.details.empty()) text += fmt::format("{}\n", command.details);
  if (absl::StrContains(command.operands, "SOURCE")) text += fmt::format("{}\n", kAboutSources);
  if (!command.options.empty())
    text += ListOptions(ToolOptions(command.options), Frontend::kTool) + "\n";
  if (command.name == "attach") text += ListOptions(AgentOptionTable(), Frontend::kJcmd) + "\n";
  if (command.name == "view") {
    ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(request.view_file));
    text += ListViews(catalog) + "\n";
  }
  return fmt::format("{}Examples:\n{}", text, command.examples);
}

StatusOr<const Command*> FindCommand(std::string_view name) {
  std::vector<std::string_view> names = {"help", "--version"};
  for (const Command& command : ToolCommands()) {
    if (command.name == name) return &command;
    names.push_back(command.name);
  }
  return UsageError("unknown command '{}'{}", name, DidYouMean(name, names));
}

// `topic` is set to what the help is for, once that is known.
Status Dispatch(std::span<const std::string_view> words, std::string& topic) {
  if (words.empty())
    return UsageError("a command is missing, as in: jfrview view hot-methods app.jfr");
  if (words[0] == "--version" || words[0] == "version")
    return PrintOut("jfrview " JFRVIEW_VERSION "\n");
  const auto is_help = [](std::string_view word) {
    return word == "help" || word == "--help" || word == "-h";
  };
  const bool wants_help = is_help(words[0]);
  if (wants_help) words = words.subspan(1);
  if (words.empty() || is_help(words[0])) return PrintOut(Overview(Catalog::Builtin()));

  ASSIGN_OR_RETURN(const Command* command, FindCommand(words[0]));
  topic = fmt::format(" {}", command->name);
  ASSIGN_OR_RETURN(Arguments arguments,
                   ParseArguments(words.subspan(1), ToolOptions(command->options)));
  if (wants_help || arguments.help) {
    ASSIGN_OR_RETURN(const std::string text, HelpFor(*command, arguments.request));
    return PrintOut(text);
  }
  if (arguments.positional.size() < command->least_operands) {
    const std::string_view example = command->examples.substr(2, command->examples.find('\n') - 2);
    return UsageError("{} takes {}, as in: {}", command->name, command->takes, example);
  }
  Budget budget(WithProgressBar());
  return command->run(arguments, budget);
}

// The chunks of a running JVM are held open, and so is the plain copy of each packed file.
void AllowManyFiles() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// What one chunk has freed then serves the next, without a page fault for every 4 kB.
void KeepFreedMemory() {
#if defined(__GLIBC__)
  // NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet.
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TOP_PAD, 2 << 20);
  mallopt(M_MXFAST, 0);
  // NOLINTEND(concurrency-mt-unsafe)
#endif
}

}  // namespace

int RunTool(std::span<const std::string_view> words) {
  // Both then come as errors of write.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  AllowManyFiles();
  KeepFreedMemory();
  Status status;
  std::string topic;
  try {
    status = Dispatch(words, topic);
  } catch (const std::bad_alloc&) {
    status = absl::ResourceExhaustedError(
        "out of memory. Narrow the request with --maxage or --maxsize");
  }
  WipeProgressBar();
  // Whoever closed the pipe has what they wanted.
  if (status.ok() || absl::IsCancelled(status)) return 0;
  if (absl::IsAborted(status)) return 3;
  PrintError(status);
  if (!IsUsageError(status)) return 1;
  PrintHint(fmt::format("'jfrview help{}' says more.", topic));
  return 2;
}

}  // namespace jfrview
