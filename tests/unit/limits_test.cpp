// What the agent allows itself: memory, and rotations.
#include <filesystem>
#include <fstream>

#include <catch_amalgamated.hpp>

#include "agent/rotation_schedule.h"
#include "agent/spare_memory.h"

namespace jfrview {
namespace {

std::optional<uint64_t> SpareGiven(
    std::initializer_list<std::pair<const char*, const char*>> files) {
  char root[] = "/tmp/cgroups-XXXXXX";
  REQUIRE(mkdtemp(root) != nullptr);
  for (const auto& [name, text] : files) {
    const std::filesystem::path path = std::string(root) + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
  }
  const std::optional<uint64_t> spare = SpareMemory(root);
  std::filesystem::remove_all(root);
  return spare;
}

std::vector<int64_t> SecondsBetweenRotations(std::string_view options, bool can_flush,
                                             absl::Duration cost) {
  RotationSchedule schedule(ParseAgentOptions(options).options, can_flush, absl::ZeroDuration());
  std::vector<int64_t> periods;
  while (periods.size() < 8 && schedule.due() != absl::InfiniteDuration()) {
    periods.push_back(absl::ToInt64Seconds(schedule.period()));
    schedule.Rotated(schedule.due(), schedule.due() + cost, false);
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

TEST_CASE("rotation starts often, and settles by its cost") {
  using Periods = std::vector<int64_t>;
  const absl::Duration cheap = absl::Milliseconds(10);
  CHECK(SecondsBetweenRotations("", false, cheap) == Periods{2, 4, 8, 16, 32, 60, 60, 60});
  CHECK(SecondsBetweenRotations("", false, absl::Milliseconds(200)).back() == 200);
  CHECK(SecondsBetweenRotations("rotate=15s", false, absl::Seconds(1)) == Periods(8, 15));
  for (const char* options : {"rotate=false", "record=false"})
    CHECK(SecondsBetweenRotations(options, false, cheap).empty());
  CHECK(SecondsBetweenRotations("rotate=15s", true, cheap).empty());
}

}  // namespace jfrview
