#include "base/cgroups.h"

#include <sched.h>

#include <algorithm>
#include <cmath>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "base/file.h"

namespace jfrview {

std::string Cgroup::Read(std::string_view name) const {
  return ReadSystemFile(fmt::format("{}/{}", folder, name)).value_or("");
}

std::vector<Cgroup> CgroupsFor(std::string_view controller, const std::string& root) {
  std::vector<Cgroup> cgroups;
  const std::string list = ReadSystemFile(root + "/proc/self/cgroup").value_or("");
  for (const std::string_view line : absl::StrSplit(list, '\n')) {
    const std::vector<std::string_view> parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() != 3) continue;
    const bool is_version_2 = parts[1].empty();
    const std::vector<std::string_view> controllers = absl::StrSplit(parts[1], ',');
    if (!is_version_2 && std::count(controllers.begin(), controllers.end(), controller) == 0)
      continue;
    const std::string mount =
        fmt::format("{}/sys/fs/cgroup/{}", root, is_version_2 ? "" : controller);
    // Any ancestor can have a limit. A container may see its own cgroup as the root, under another
    // path.
    for (std::string path(parts[2]);; path = DirectoryOf(path)) {
      cgroups.push_back({mount + path, is_version_2});
      if (path == DirectoryOf(path)) break;
    }
  }
  return cgroups;
}

std::optional<double> ProcessorQuota(const std::string& root) {
  std::optional<double> least;
  for (const Cgroup& cgroup : CgroupsFor("cpu", root)) {
    // With no quota, the first is "max" or -1.
    const std::pair<std::string, std::string> words = absl::StrSplit(
        cgroup.is_version_2
            ? cgroup.Read("cpu.max")
            : cgroup.Read("cpu.cfs_quota_us") + " " + cgroup.Read("cpu.cfs_period_us"),
        ' ');
    int64_t quota = 0;
    int64_t period = 0;
    if (absl::SimpleAtoi(words.first, &quota) && absl::SimpleAtoi(words.second, &period) &&
        quota > 0 && period > 0)
      least = std::min(least.value_or(HUGE_VAL),
                       static_cast<double>(quota) / static_cast<double>(period));
  }
  return least;
}

int UsableProcessors(const std::string& root) {
  cpu_set_t allowed;
  const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return static_cast<int>(std::clamp<double>(ProcessorQuota(root).value_or(count), 1, count));
}

}  // namespace jfrview
