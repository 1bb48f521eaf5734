#include "agent/runtime/spare_memory.h"

#include <sys/mman.h>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/cgroups.h"
#include "base/file.h"

namespace jfrview {
namespace {

struct CgroupFiles {
  std::string_view limit;
  std::string_view usage;
  std::string_view stat_prefix;
};

constexpr CgroupFiles kCgroup1 = {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr CgroupFiles kCgroup2 = {"memory.max", "memory.current", ""};

// The number that follows `key` at the start of a line.
std::optional<uint64_t> NumberAfter(std::string_view text, std::string_view key) {
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    if (uint64_t number = 0;
        absl::ConsumePrefix(&line, key) && absl::SimpleAtoi(absl::StripSuffix(line, "kB"), &number))
      return number;
  }
  return std::nullopt;
}

std::optional<uint64_t> SpareInCgroup(const Cgroup& cgroup) {
  const CgroupFiles& files = cgroup.is_version_2 ? kCgroup2 : kCgroup1;
  // Version 1 spells "no limit" as a huge number.
  const std::optional<uint64_t> limit = NumberAfter(cgroup.Read(files.limit), "");
  if (!limit || *limit > uint64_t{1} << 60) return std::nullopt;
  const std::string stat = cgroup.Read("memory.stat");
  uint64_t room = *limit;
  for (const std::string_view cache : {"inactive_file ", "active_file "})
    room += NumberAfter(stat, fmt::format("{}{}", files.stat_prefix, cache)).value_or(0);
  return room - std::min(room, NumberAfter(cgroup.Read(files.usage), "").value_or(0));
}

// False under a limit on the address space, or strict overcommit, where malloc itself would fail.
bool CanMap(uint64_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages != MAP_FAILED && munmap(pages, size) == 0;
}

}  // namespace

std::optional<uint64_t> SpareMemory(const std::string& root) {
  std::optional<uint64_t> least =
      NumberAfter(ReadSystemFile(root + "/proc/meminfo").value_or(""), "MemAvailable:");
  if (least) *least <<= 10;
  for (const Cgroup& cgroup : CgroupsFor("memory", root)) {
    if (const std::optional<uint64_t> spare = SpareInCgroup(cgroup))
      least = std::min(*spare, least.value_or(UINT64_MAX));
  }
  return least;
}

void LimitMemory(uint64_t option, Budget::Limits& limits) {
  limits.memory = option == 0 ? UINT64_MAX : option;
  uint64_t spare = SpareMemory().value_or(uint64_t{1} << 40);
  // Abseil's tables do not survive a failed allocation.
  for (uint64_t wanted = std::min(limits.memory, spare / 2) * 2; wanted > 0 && !CanMap(wanted);)
    spare = wanted /= 2;
  if (spare / 2 >= limits.memory) return;
  limits.memory = spare / 2;
  limits.memory_is = "half of what the container or machine has to spare";
}

}  // namespace jfrview
