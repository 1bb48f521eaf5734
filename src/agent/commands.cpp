#include "agent/commands.h"

#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "agent/command_line.h"
#include "agent/heap_meter.h"
#include "agent/live_view.h"
#include "views/answer.h"
#include "views/help.h"

namespace jfrview {
namespace {

constexpr std::string_view kViewCommand = "JFR.view";
constexpr int kFirstJdkWithViews = 21;

}  // namespace

bool Commands::Handles(std::string_view operation, std::string_view command) const {
  return operation == "getversion" ||
         (operation == "jcmd" && (command == kViewCommand || command == "help"));
}

Response Commands::Respond(const AttachRequest& request) {
  if (request.operation == "getversion") return ProtocolVersion(request);
  return FirstWord(request.first_argument()) == "help" ? Help(request) : View(request);
}

// jcmd 25 asks this before any command, and would hang there on a stuck JVM.
Response Commands::ProtocolVersion(const AttachRequest& request) {
  const bool with_options = request.first_argument() == "options";
  if (java_version_ <= 21) return "-1\nOperation getversion not recognized!";
  if (java_version_ == 25) return with_options ? "0\n2 streaming" : "0\n2";
  if (const auto known = version_replies_.find(with_options); known != version_replies_.end()) {
    return known->second;
  }
  return Relay{request, [this, with_options](std::string reply) {
                 if (!reply.empty()) version_replies_[with_options] = reply;
                 return reply;
               }};
}

Response Commands::Help(const AttachRequest& request) const {
  const std::vector<std::string_view> words =
      absl::StrSplit(request.first_argument(), absl::ByAsciiWhitespace(), absl::SkipEmpty());
  if (words.size() == 2 && words[1] == kViewCommand) return TextReply(ViewHelp());
  return Relay{request, words.size() == 1 ? WithViewCommandListed : nullptr};
}

std::string WithViewCommandListed(std::string reply) {
  std::vector<std::string_view> lines = absl::StrSplit(reply, '\n');
  // After the status and a heading come the commands, sorted, and then an empty line.
  constexpr size_t kFirstCommand = 2;
  if (lines.size() <= kFirstCommand || lines.front() != "0") return reply;
  auto place = lines.begin() + kFirstCommand;
  auto after_jfr = lines.end();
  for (; place != lines.end() && !place->empty(); ++place) {
    if (*place == kViewCommand) return reply;
    if (place->starts_with("JFR.")) after_jfr = place + 1;
  }
  lines.insert(after_jfr != lines.end() ? after_jfr : place, kViewCommand);
  return absl::StrJoin(lines, "\n");
}

std::string Commands::ViewHelp() const {
  return fmt::format(
      "JFR.view\n"
      "Shows what the flight recorder has recorded, as a table. Answered by "
      "jfrview " JFRVIEW_VERSION
      ".\n\n"
      "Syntax: JFR.view VIEW [OPTION=VALUE]...\n"
      "With neither maxage nor maxsize, it reads the last 10 minutes, up to 32 MB.\n\n"
      "{}\n{}\n"
      "Examples:\n"
      "  jcmd PID JFR.view hot-methods maxage=20m\n"
      "  jcmd PID JFR.view contention-by-site cell-height=5 width=160\n",
      ListOptions(Frontend::kJcmd), ListViews(catalog_));
}

Response Commands::View(const AttachRequest& request) const {
  StatusOr<ViewCommand> command = ParseViewCommand(request.first_argument());
  if (!command.ok()) return ErrorReply(PrintableMessage(command.status()));
  if (command->request.jdk_engine) {
    if (java_version_ < kFirstJdkWithViews) {
      return ErrorReply(
          fmt::format("engine=jdk needs JDK {} or later; JDK {} has no JFR.view of its own",
                      kFirstJdkWithViews, java_version_));
    }
    Relay relay{request};
    relay.request.arguments.front() = command->line_for_jdk;
    return relay;
  }
  if (command->help) return TextReply(ViewHelp());
  return Work([this, view = std::move(command->request)](const std::atomic<bool>& abandoned) {
    return RunView(view, abandoned);
  });
}

std::string Commands::RunView(const Request& request, const std::atomic<bool>& abandoned) const {
  Budget budget(
      {.time =
           options_.timeout == absl::ZeroDuration() ? absl::InfiniteDuration() : options_.timeout,
       .memory = options_.memory == 0 ? UINT64_MAX : options_.memory,
       .heap_in_use = [before = agent_heap_bytes.load()] { return agent_heap_bytes - before; },
       .abandoned = [&abandoned] { return abandoned.load(); }});
  StatusOr<std::string> text = AnswerLive(request, catalog_, recorder_.Refresh(), budget);
  return text.ok() ? TextReply(*std::move(text)) : ErrorReply(PrintableMessage(text.status()));
}

}  // namespace jfrview
