#include "agent/attach/commands.h"

#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "agent/attach/command_line.h"
#include "agent/attach/jcmd_help.h"
#include "agent/engine/live_facts.h"
#include "agent/engine/live_view.h"
#include "agent/engine/status_view.h"
#include "agent/runtime/private_heap.h"
#include "agent/runtime/spare_memory.h"
#include "views/answer.h"
#include "views/render/json_format.h"
#include "views/run/make_sheets.h"

namespace jfrview {
namespace {

constexpr int kFirstJdkWithViews = 21;
// With the library itself, these keep the agent under 16 MB between requests.
constexpr size_t kLargestCache = 9 << 20;
constexpr size_t kLargestIdleHeap = 11 << 20;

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
      recorder_.RequestRecording();
    return Work{[this, preparation = DecodePreparation(request.first_argument())](const auto&) {
                  return TextReply(ReportOf(Prepare(preparation)).Encode());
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
    return TextReply(JcmdHelp(words[1], catalog_));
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
  if (command->help) return TextReply(JcmdHelp(name, catalog_));
  const bool is_status = IsStatusView(command->request, catalog_);
  return Work{
      [this, is_status, view = std::move(command->request)](const std::atomic<bool>& abandoned) {
        StatusOr<std::string> text =
            is_status ? AnswerStatus(view, recorder_.Refresh(std::nullopt), cache_, Limits())
                      : RunView(view, abandoned);
        return text.ok() ? TextReply(*std::move(text))
                         : FailureReply(text.status(), view.format == Format::kJson);
      },
      is_status};
}

LiveState Commands::Prepare(std::optional<Preparation> preparation) {
  LiveState state = recorder_.Refresh(preparation);
  if (preparation) GatherFacts(*preparation, state);
  return state;
}

Budget::Limits Commands::Limits() const {
  Budget::Limits limits;
  if (options_.timeout != absl::ZeroDuration()) limits.time = options_.timeout;
  LimitMemory(options_.memory, limits);
  return limits;
}

StatusOr<std::string> Commands::RunView(const Request& request,
                                        const std::atomic<bool>& abandoned) {
  agent_heap.ReserveForThisThread();
  Budget::Limits limits = Limits();
  // A small share, since what is kept counts against the request that keeps it.
  if (request.uses_cache) cache_.Expect(std::min<uint64_t>(kLargestCache, limits.memory / 8));
  if (request.clears_cache) Rest();
  limits.heap_in_use = [before = agent_heap.footprint()] {
    return static_cast<int64_t>(agent_heap.footprint() - before);
  };
  limits.abandoned = [&abandoned] { return abandoned.load(); };
  Budget budget(std::move(limits));
  const LiveState state = Prepare(PreparationFor(request, catalog_));
  return AnswerLive(request, catalog_, state, cache_, budget);
}

void Commands::Tidy() {
  cache_.Trim(Uptime() - kMemoryOfRequests);
  // What is kept can pin pages that are otherwise empty.
  while (agent_heap.footprint() > kLargestIdleHeap && cache_.DropSome()) {
  }
  // Pages that stay spare the next request its page faults.
  agent_heap.GiveBack(kLargestIdleHeap - std::min(kLargestIdleHeap, agent_heap.footprint()));
}

void Commands::Rest() {
  cache_.Trim(absl::InfiniteDuration());
  agent_heap.GiveBack(0);
}

}  // namespace jfrview
