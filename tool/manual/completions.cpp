#include "tool/manual/completions.h"

#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/text.h"
#include "protocol/agent_options.h"
#include "tool/commands/command_table.h"
#include "tool/manual/templates.h"
#include "views/render/help.h"

namespace jfrview {
namespace {

// The words of its help that an option accepts, unless it accepts any.
std::set<std::string> ChoicesOf(const Option<Arguments>& option) {
  const auto accepts = [&](std::string_view word) {
    Arguments scratch;
    return option.set(scratch, word).ok();
  };
  std::set<std::string> choices;
  const bool takes_any = accepts("anything");
  const std::string help =
      fmt::format("{} {}", option.value_hint, takes_any ? "" : option.description);
  for (const std::string_view word : absl::StrSplit(help, absl::ByAnyChar(" |,.:"))) {
    if (!word.empty() && std::ranges::all_of(word, absl::ascii_islower) && accepts(word))
      choices.emplace(word);
  }
  return choices;
}

// Plain words, and @views, @sources, @files or @directories.
std::string ValuesOf(const Option<Arguments>& option) {
  constexpr std::pair<std::string_view, std::string_view> kKinds[] = {
      {"VIEW", "@views"},
      {"SOURCE", "@sources"},
      {"FILE", "@files"},
      {"DIRECTORY", "@directories"}};
  std::set<std::string> values = ChoicesOf(option);
  for (const auto& [hint, kind] : kKinds) {
    if (option.value_hint.ends_with(hint)) values.emplace(kind);
  }
  return absl::StrJoin(values, " ");
}

// The same for the first operand, and for all that follow.
std::pair<std::string, std::string> OperandsOf(const Command& command) {
  if (command.operands.starts_with("PID")) {
    return {"@pids", absl::StrJoin(AgentOptionTable(), " ", [](std::string* out, const auto& one) {
              *out += fmt::format("{}=", one.name);
            })};
  }
  if (absl::StrContains(command.operands, "VIEW")) return {"@views", "@sources"};
  if (absl::StrContains(command.operands, "SQL")) return {"", "@sources"};
  if (absl::StrContains(command.operands, "SOURCE")) return {"@sources", "@sources"};
  return {"@directories", "@directories"};
}

std::string ShellLines(const HelpEntries& entries) {
  return absl::StrJoin(entries, "\n    ", [](std::string* out, const auto& entry) {
    *out += ShellWord(fmt::format("{}:{}", entry.first, entry.second));
  });
}

// Both shells get the same tables, as shell code. Each list has items of "name:description".
std::string ShellTables() {
  HelpEntries commands;
  std::string cases;
  for (const Command& command : ToolCommands()) {
    commands.emplace_back(command.name, command.summary);
    HelpEntries options = {{"--help", "Show the options and examples"}};
    HelpEntries values;
    for (const Option<Arguments>& option : ToolOptions(command.options)) {
      options.emplace_back(fmt::format("--{}", option.name), option.description);
      if (!option.value_hint.empty()) values.emplace_back(options.back().first, ValuesOf(option));
    }
    const auto [first, rest] = OperandsOf(command);
    cases +=
        fmt::format("  {})\n    first='{}' rest='{}'\n    flags=({})\n    values=({})\n    ;;\n",
                    command.name, first, rest, ShellLines(options), ShellLines(values));
  }
  commands.emplace_back("help", "Show a command's options and examples");
  commands.emplace_back("--version", "Show the version");
  HelpEntries views = OtherViews().entries;
  std::erase_if(views, [](const auto& entry) { return absl::ascii_isupper(entry.first.front()); });
  for (const HelpSection& section : ViewSections(Catalog::Builtin()))
    AddAll(views, section.entries);
  return fmt::format(
      "  verbs=({})\n  views=({})\n  case $1 in\n{}  help) first=@commands ;;\n  esac",
      ShellLines(commands), ShellLines(views), cases);
}

std::string FillTemplate(std::string_view name) {
  return absl::StrReplaceAll(TextOfFile(ManualTemplates(), name), {{"  : TABLES", ShellTables()}});
}

}  // namespace

std::string BashCompletion() { return FillTemplate("completion.bash"); }
std::string ZshCompletion() { return FillTemplate("completion.zsh"); }

}  // namespace jfrview
