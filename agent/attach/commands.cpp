#include "agent/attach/commands.h"

#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "agent/attach/command_line.h"
#include "agent/attach/jcmd_help.h"
#include "views/render/json_format.h"
#include "views/render/render_answer.h"

namespace jfrview {
namespace {

constexpr int kFirstJdkWithViews = 21;

std::string FailureReply(const Status& status, bool as_json) {
  if (!as_json) return ErrorReply(PrintableMessage(status));
  return TextReply(fmt::format("{{\"error\": {}}}\n", JsonString(status.message())));
}

}  // namespace

bool Commands::Handles(std::string_view operation, std::string_view command) const {
  return operation == "getversion" || operation == kReportOperation ||
         (operation == "jcmd" &&
          (command == kViewCommand || command == kQueryCommand || command == "help"));
}

Response Commands::Respond(const AttachRequest& request) {
  if (request.operation == "getversion") return ProtocolVersion(request);
  if (request.operation == kReportOperation) {
    if (request.arguments.size() > 1 && request.arguments[1] == kStartRecording)
      engine_.RequestRecording();
    return Work{[this, preparation = DecodePreparation(request.first_argument())](const auto&) {
                  return TextReply(engine_.GetReport(preparation).Encode());
                },
                true};
  }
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
  if (words.size() == 2 && (words[1] == kViewCommand || words[1] == kQueryCommand))
    return TextReply(JcmdHelp(words[1], engine_.catalog()));
  return Relay{request, words.size() == 1 ? WithOurCommandsListed : nullptr};
}

Response Commands::View(const AttachRequest& request) {
  const std::string_view line = request.first_argument();
  const std::string_view name = FirstWord(line);
  StatusOr<ViewCommand> command =
      name == kQueryCommand ? ParseQueryCommand(line) : ParseViewCommand(line);
  if (!command.ok()) return FailureReply(command.status(), AsksForJson(line));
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
  if (command->help) return TextReply(JcmdHelp(name, engine_.catalog()));
  const bool is_status = AsksForStatus(command->request, engine_.catalog());
  return Work{
      [this, is_status, view = std::move(command->request)](const std::atomic<bool>& abandoned) {
        StatusOr<std::string> text = is_status ? TextOfStatus(view) : TextOfView(view, abandoned);
        return text.ok() ? TextReply(*std::move(text))
                         : FailureReply(text.status(), view.format == Format::kJson);
      },
      is_status};
}

StatusOr<std::string> Commands::TextOfStatus(Request request) {
  // Wide enough not to break a path in two.
  if (request.width == 0) request.width = 1000;
  ASSIGN_OR_RETURN(const Answer answer, engine_.GetStatus());
  return RenderAnswer(answer, request, Budget());
}

StatusOr<std::string> Commands::TextOfView(const Request& request,
                                           const std::atomic<bool>& abandoned) {
  StatusOr<std::string> text;
  const auto render = [&](const Answer& answer, const Budget& budget) {
    text = RenderAnswerForJcmd(answer, request, budget);
    return text.status();
  };
  RETURN_IF_ERROR(engine_.Ask(request, [&] { return abandoned.load(); }, render));
  return text;
}

}  // namespace jfrview
