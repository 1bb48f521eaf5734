// What the threads of a process are doing, by the kernel's account.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/budget.h"
#include "base/status.h"

namespace jfrview {

struct ThreadLoad {
  int id = 0;
  // Printable. The kernel keeps 15 bytes of it.
  std::string name;
  // Such as "running" or "sleeping".
  std::string_view state;
  // Its share of one processor.
  double cpu = 0;
};

// Watches for a quarter of a second. `process` is its folder in /proc. The busiest come first.
StatusOr<std::vector<ThreadLoad>> MeasureThreads(const std::string& process, const Budget& budget);

}  // namespace jfrview
