#include "tool/commands/run.h"

#include <malloc.h>
#include <sys/resource.h>

#include <csignal>
#include <new>

#include "base/clock_time.h"
#include "base/lists.h"
#include "base/suggest.h"
#include "tool/commands/command_table.h"
#include "tool/commands/tool_help.h"
#include "tool/console/console.h"

namespace jfrview {
namespace {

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
  if (words.empty() || is_help(words[0])) return PrintOut(ToolOverview());

  ASSIGN_OR_RETURN(const Command* command, FindCommand(words[0]));
  topic = fmt::format(" {}", command->name);
  ASSIGN_OR_RETURN(Arguments arguments,
                   ParseArguments(words.subspan(1), ToolOptions(command->options)));
  if (wants_help || arguments.help) {
    ASSIGN_OR_RETURN(const std::string text, HelpForCommand(*command, arguments.request));
    return PrintOut(text);
  }
  if (arguments.positional.size() < command->least_operands) {
    const std::string_view example = command->examples.substr(2, command->examples.find('\n') - 2);
    return UsageError("{} takes {}, as in: {}", command->name, command->takes, example);
  }
  // These show no times, and must work in an emergency.
  const bool needs_zone = !IsIn(std::array{"attach", "assemble", "disassemble"}, command->name);
  if (needs_zone || arguments.request.from || arguments.request.to)
    RETURN_IF_ERROR(CheckLocalZone());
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
