// The tool's commands, for both running and help.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tool/commands/commands.h"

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
  bool has_default_window = false;
  bool keeps_sources_apart = false;

  // All of its details, as whole lines.
  std::string Details() const;
};

inline constexpr std::string_view kAboutTool =
    "jfrview shows JDK Flight Recorder data from running JVMs, dead ones and files.\n";
inline constexpr std::string_view kAboutSources =
    "A SOURCE is the pid of a running JVM, a repository directory or the folder above it, a file, "
    "or\n"
    "- for stdin. Files may be compressed with gzip, zip, LZ4 or zstd. The word all is every\n"
    "running JVM, and name:GLOB those of the matching services.\n";
inline constexpr std::string_view kAboutSeveralSources =
    "Where a command takes several sources, it reads them as one recording.\n";

std::span<const Command> ToolCommands();

}  // namespace jfrview
