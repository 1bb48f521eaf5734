#include "agent/spare_memory.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <sys/mman.h>

#include "base/file.h"

namespace jfrview {
namespace {

struct CgroupFiles {
  std::string_view mount;
  std::string_view limit;
  std::string_view usage;
  std::string_view stat_prefix;
};

constexpr CgroupFiles kCgroup1 = {"/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                  "memory.usage_in_bytes", "total_"};
constexpr CgroupFiles kCgroup2 = {"/sys/fs/cgroup", "memory.max", "memory.current", ""};

// The number that follows `key` at the start of a line.
std::optional<uint64_t> NumberAfter(std::string_view text, std::string_view key) {
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    if (uint64_t number = 0;
        absl::ConsumePrefix(&line, key) && absl::SimpleAtoi(absl::StripSuffix(line, "kB"), &number))
      return number;
  }
  return std::nullopt;
}

std::optional<uint64_t> SpareInCgroup(const std::string& folder, const CgroupFiles& files) {
  const auto text_of = [&](std::string_view name) {
    return ReadSystemFile(fmt::format("{}/{}", folder, name)).value_or("");
  };
  // Version 1 spells "no limit" as a huge number.
  const std::optional<uint64_t> limit = NumberAfter(text_of(files.limit), "");
  if (!limit || *limit > uint64_t{1} << 60) return std::nullopt;
  const std::string stat = text_of("memory.stat");
  uint64_t room = *limit;
  for (const std::string_view cache : {"inactive_file ", "active_file "})
    room += NumberAfter(stat, fmt::format("{}{}", files.stat_prefix, cache)).value_or(0);
  return room - std::min(room, NumberAfter(text_of(files.usage), "").value_or(0));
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
  const std::string cgroups = ReadSystemFile(root + "/proc/self/cgroup").value_or("");
  for (const std::string_view line : absl::StrSplit(cgroups, '\n')) {
    const std::vector<std::string_view> parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() != 3 || (!parts[1].empty() && !absl::StrContains(parts[1], "memory")))
      continue;
    const CgroupFiles& files = parts[1].empty() ? kCgroup2 : kCgroup1;
    // Any ancestor can have a limit. A container may see its own cgroup as the root, under another
    // path.
    for (std::string path(parts[2]);; path = DirectoryOf(path)) {
      if (const auto spare = SpareInCgroup(fmt::format("{}{}{}", root, files.mount, path), files))
        least = std::min(*spare, least.value_or(UINT64_MAX));
      if (path == DirectoryOf(path)) break;
    }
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
