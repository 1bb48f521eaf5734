// The tool's two output streams.
#pragma once

#include <optional>
#include <string_view>

#include "base/budget.h"
#include "base/note.h"
#include "base/status.h"

namespace jfrview {

// Cancelled if stdout is a pipe that nobody reads any more.
Status PrintOut(std::string_view text);

// To stderr. The label is coloured on a terminal, unless NO_COLOR is set.
void PrintNotes(const Notes& notes);
void PrintError(const Status& status);
void PrintHint(std::string_view line);

// Empty unless stdout is a terminal.
std::optional<int> TerminalWidth();

// No limits, but once the work has taken a second it draws a bar on stderr, if that is a terminal.
// Anything else that is printed to the terminal wipes the bar.
Budget::Limits WithProgressBar();
void WipeProgressBar();

}  // namespace jfrview
