#include "agent/engine/live_facts.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "agent/runtime/threads.h"
#include "base/file.h"
#include "base/lists.h"

namespace jfrview {
namespace {

constexpr size_t kMostProcessText = 4 << 20;

// Empty past the limit.
std::vector<Fact> ListProcesses() {
  std::vector<Fact> processes;
  size_t size = 0;
  for (const std::string& pid : NamesIn("/proc")) {
    if (!absl::ascii_isdigit(pid.front())) continue;
    std::string command = ReadSystemFile(fmt::format("/proc/{}/cmdline", pid)).value_or("");
    // The kernel's own threads have only a name.
    if (command.empty()) command = ReadSystemFile(fmt::format("/proc/{}/comm", pid)).value_or("");
    std::ranges::replace(command, '\0', ' ');
    absl::StripTrailingAsciiWhitespace(&command);
    size += command.size();
    if (size > kMostProcessText) return {};
    if (!command.empty()) processes.push_back({Fact::Kind::kProcess, pid, std::move(command)});
  }
  return processes;
}

}  // namespace

void GatherFacts(const Preparation& wanted, LiveState& state) {
  if (wanted.read_environment) {
    if (state.properties != nullptr) AddAll(state.facts, *state.properties);
    // Not `environ`, which native code in the application may be changing.
    const std::string all = ReadSystemFile("/proc/self/environ").value_or("");
    for (const std::string_view variable : absl::StrSplit(all, '\0', absl::SkipEmpty())) {
      std::pair<std::string, std::string> parts = absl::StrSplit(variable, absl::MaxSplits('=', 1));
      state.facts.push_back(
          {Fact::Kind::kVariable, std::move(parts.first), std::move(parts.second)});
    }
  }
  if (!wanted.list_processes) return;
  // Reading the command line of a process that hangs in the kernel hangs too. While one reader
  // does, no other is started.
  static std::atomic<bool> is_listing = false;
  const auto processes = std::make_shared<std::vector<Fact>>();
  const bool is_listed = RunWithDeadline("jfrview-proc", absl::Milliseconds(500), [processes] {
    if (is_listing.exchange(true)) return;
    const absl::Cleanup done = [] { is_listing = false; };
    *processes = ListProcesses();
  });
  if (is_listed && !processes->empty()) return AddAll(state.facts, *processes);
  state.withheld.emplace_back(
      "The agent did not list the processes, since that took over half a second or 4 MB.");
}

}  // namespace jfrview
