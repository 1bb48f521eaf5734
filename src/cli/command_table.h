// The tool's commands, for both running and help.
#pragma once

#include <span>
#include <string_view>

#include "cli/commands.h"

namespace jfrview {

struct Command {
  std::string_view name;
  std::string_view summary;
  // What follows the name in the line of usage.
  std::string_view operands;
  size_t least_operands;
  // The operands in words, for when some are missing.
  std::string_view takes;
  // For ToolOptions.
  std::string_view options;
  Status (*run)(Arguments& arguments, Budget& budget);
  // Whole lines.
  std::string_view details;
  std::string_view examples;
};

std::span<const Command> ToolCommands();

}  // namespace jfrview
