#include "base/thread_loads.h"

#include <unistd.h>

#include <algorithm>
#include <optional>

#include <absl/strings/numbers.h>
#include <absl/time/clock.h>

#include "base/file.h"
#include "base/proc_stat.h"
#include "base/text.h"

namespace jfrview {
namespace {

std::string_view NameOfState(char letter) {
  constexpr std::pair<char, std::string_view> kStates[] = {
      {'R', "running"}, {'S', "sleeping"}, {'D', "waiting for I/O"},
      {'T', "stopped"}, {'t', "traced"},   {'Z', "ended"}};
  for (const auto& [known, name] : kStates) {
    if (known == letter) return name;
  }
  return "other";
}

struct ThreadSnapshot {
  // Its `cpu` is in seconds since the thread began.
  ThreadLoad load;
  absl::Duration at;
};

// Empty if the thread has ended.
std::optional<ThreadSnapshot> ReadThread(const std::string& process, std::string_view id) {
  const std::optional<ProcStat> stat = ProcStat::Read(fmt::format("{}/task/{}", process, id));
  if (!stat) return std::nullopt;
  ThreadSnapshot snapshot{
      {.name = Printable(RepairUtf8(stat->name)), .state = NameOfState(stat->state)}, Uptime()};
  snapshot.load.cpu = absl::ToDoubleSeconds(stat->cpu_time);
  return absl::SimpleAtoi(id, &snapshot.load.id) ? std::optional(snapshot) : std::nullopt;
}

}  // namespace

StatusOr<std::vector<ThreadLoad>> MeasureThreads(const std::string& process, const Budget& budget) {
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, ListDirectory(process + "/task"));
  std::vector<ThreadSnapshot> earlier;
  for (const std::string& id : ids) {
    RETURN_IF_ERROR(budget.Check());
    if (std::optional<ThreadSnapshot> look = ReadThread(process, id))
      earlier.push_back(*std::move(look));
  }
  absl::SleepFor(absl::Milliseconds(250));
  std::vector<ThreadLoad> loads;
  for (const ThreadSnapshot& before : earlier) {
    RETURN_IF_ERROR(budget.Check());
    std::optional<ThreadSnapshot> now = ReadThread(process, std::to_string(before.load.id));
    if (!now) continue;
    // The kernel counts in ticks, of which the time can hold one more than it is long.
    now->load.cpu = std::clamp(
        (now->load.cpu - before.load.cpu) / absl::ToDoubleSeconds(now->at - before.at), 0.0, 1.0);
    loads.push_back(std::move(now->load));
  }
  std::ranges::sort(loads, {}, [](const ThreadLoad& load) {
    return std::tuple(-load.cpu, load.state == "sleeping", load.id);
  });
  return loads;
}

}  // namespace jfrview
