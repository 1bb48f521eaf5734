// What the agent allows itself: memory, processors and rotations.
#include <filesystem>
#include <fstream>

#include <catch_amalgamated.hpp>

#include "agent/recorder/rotation_schedule.h"
#include "agent/runtime/spare_memory.h"
#include "base/cgroups.h"

namespace jfrview {
namespace {

using Files = std::initializer_list<std::pair<const char*, const char*>>;

// What `ask` says of a root that has only these files.
template <typename Result>
Result Given(Files files, Result (*ask)(const std::string& root)) {
  char root[] = "/tmp/cgroups-XXXXXX";
  REQUIRE(mkdtemp(root) != nullptr);
  for (const auto& [name, text] : files) {
    const std::filesystem::path path = std::string(root) + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
  }
  const Result result = ask(root);
  std::filesystem::remove_all(root);
  return result;
}

std::optional<uint64_t> SpareGiven(Files files) { return Given(files, SpareMemory); }

std::vector<int64_t> SecondsBetweenRotations(std::string_view options, bool can_flush,
                                             absl::Duration sustainable) {
  RotationSchedule schedule(ParseAgentOptions(options).options, can_flush, absl::ZeroDuration());
  std::vector<int64_t> periods;
  while (periods.size() < 8 && schedule.due() != absl::InfiniteDuration()) {
    periods.push_back(absl::ToInt64Seconds(schedule.period()));
    schedule.Rotated(schedule.due(), false, sustainable);
  }
  return periods;
}

}  // namespace

TEST_CASE("spare memory is the least of the machine's and each cgroup's") {
  CHECK(SpareGiven({}) == std::nullopt);
  CHECK(SpareGiven({{"/proc/meminfo", "MemFree: 1 kB\nMemAvailable:    2 kB\n"}}) == 2048);
  CHECK(SpareGiven({{"/proc/self/cgroup", "0::/pod/app\n"},
                    {"/sys/fs/cgroup/pod/app/memory.max", "max\n"},
                    {"/sys/fs/cgroup/pod/memory.max", "1000\n"},
                    {"/sys/fs/cgroup/pod/memory.current", "900\n"},
                    {"/sys/fs/cgroup/pod/memory.stat",
                     "anon 800\nactive_file 20\ninactive_file 3\n"}}) == 123);
  CHECK(SpareGiven({{"/proc/self/cgroup", "5:cpu:/\n4:memory:/docker/unseen\n"},
                    {"/sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"},
                    {"/sys/fs/cgroup/memory/memory.usage_in_bytes", "1200\n"},
                    {"/sys/fs/cgroup/memory/memory.stat",
                     "inactive_file 900\ntotal_inactive_file 100\n"}}) == 0);
}

TEST_CASE("a CPU quota limits the processors") {
  const int all = Given({}, UsableProcessors);
  const auto in_version_2 = [](const char* quota) {
    return Given({{"/proc/self/cgroup", "0::/pod/app\n"},
                  {"/sys/fs/cgroup/pod/app/cpu.max", "max 100000\n"},
                  {"/sys/fs/cgroup/pod/cpu.max", quota}},
                 UsableProcessors);
  };
  CHECK(in_version_2("max 100000\n") == all);
  CHECK(in_version_2("100000000 100000\n") == all);
  CHECK(in_version_2("150000 100000\n") == 1);
  CHECK(in_version_2("20000 100000\n") == 1);
  const auto in_version_1 = [](const char* quota) {
    return Given({{"/proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/unseen\n"},
                  {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", quota},
                  {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n"}},
                 UsableProcessors);
  };
  CHECK(in_version_1("-1\n") == all);
  CHECK(in_version_1("50000\n") == 1);
}

TEST_CASE("rotation starts often, and settles by its cost") {
  using Periods = std::vector<int64_t>;
  const absl::Duration cheap = absl::Milliseconds(10);
  CHECK(SecondsBetweenRotations("", false, cheap) == Periods{2, 4, 8, 16, 32, 60, 60, 60});
  CHECK(SecondsBetweenRotations("", false, absl::Seconds(200)).back() == 200);
  CHECK(SecondsBetweenRotations("rotate=15s", false, absl::Seconds(200)) == Periods(8, 15));
  for (const char* options : {"rotate=false", "record=false"})
    CHECK(SecondsBetweenRotations(options, false, cheap).empty());
  CHECK(SecondsBetweenRotations("rotate=15s", true, cheap).empty());
}

}  // namespace jfrview
