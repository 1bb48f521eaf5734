#include "tool/commands/tool_help.h"

#include <absl/strings/match.h>

#include "protocol/agent_options.h"
#include "views/render/help.h"

namespace jfrview {
namespace {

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

}  // namespace

std::string ToolOverview() {
  HelpEntries entries;
  for (const Command& command : ToolCommands()) entries.emplace_back(command.name, command.summary);
  entries.emplace_back("help [COMMAND]", "Show a command's options and examples");
  entries.emplace_back("--version", "Show the version");
  return fmt::format(
      "{}\nUsage: jfrview COMMAND [OPTION]... [SOURCE]...\n\n{}\n{}\n{}{}\n"
      "Examples:\n"
      "  jfrview list\n"
      "  jfrview view hot-methods 4711\n"
      "  jfrview view gc app.jfr.gz\n"
      "  jfrview assemble --maxage 5m 4711 incident.jfr\n",
      kAboutTool, ListEntries("Commands", entries), ViewNames(Catalog::Builtin()), kAboutSources,
      kAboutSeveralSources);
}

StatusOr<std::string> HelpForCommand(const Command& command, const Request& request) {
  std::string text = fmt::format("{}.\n\nUsage: jfrview {} {}\n\n", command.summary, command.name,
                                 command.operands);
  if (const std::string details = command.Details(); !details.empty()) text += details + "\n";
  if (absl::StrContains(command.operands, "SOURCE")) {
    const bool takes_several =
        absl::StrContains(command.operands, "SOURCE...") && !command.keeps_sources_apart;
    text += fmt::format("{}{}\n", kAboutSources, takes_several ? kAboutSeveralSources : "");
  }
  if (!command.options.empty())
    text += ListOptions(ToolOptions(command.options), Frontend::kTool) + "\n";
  if (command.name == "attach") text += ListOptions(AgentOptionTable(), Frontend::kJcmd) + "\n";
  if (command.name == "view") {
    ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(request.view_file));
    text += ListViews(catalog) + "\n";
  }
  return fmt::format("{}Examples:\n{}", text, command.examples);
}

}  // namespace jfrview
