// From the SOURCE words of a command to a recording.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/budget.h"
#include "parser/recording/preparation.h"
#include "parser/recording/recording.h"
#include "parser/recording/source.h"
#include "tool/sources/process.h"

namespace jfrview {

// As Process::Find, but a failure names the repository that the process left, if it is in /tmp.
StatusOr<Process> FindJvmProcess(pid_t pid);

// Each word is a pid, a directory, a file, or "-". Of several, one that cannot be read only gets a
// note, unless it does not exist. `words` is not empty. The source has the local zone, up to 4
// threads, and no mapper.
StatusOr<Source> OpenSource(std::span<const std::string> words, Preparation preparation,
                            const Budget& budget);

}  // namespace jfrview
