// The control groups whose limits apply to this process. `root` is for tests, and stands for "/".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jfrview {

struct Cgroup {
  // Empty if there is no such file.
  std::string Read(std::string_view name) const;

  std::string folder;
  bool is_version_2;
};

// The process's own for a controller such as "cpu", and all above it.
std::vector<Cgroup> CgroupsFor(std::string_view controller, const std::string& root = "");

// In processors. Empty if it has none.
std::optional<double> ProcessorQuota(const std::string& root = "");
// The processors that this process may run on, or the whole ones in its quota if that is less. At
// least 1.
int UsableProcessors(const std::string& root = "");

}  // namespace jfrview
