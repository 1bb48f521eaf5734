// Reading a deadlock out of a thread dump.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace jfrview {

// A part that the dump does not give is empty.
struct Deadlock {
  // The first thread of the cycle, the class of the lock that it waits for, and who holds that.
  std::string waiter;
  std::string lock;
  std::string holder;
  // The waiter's frames, the top one first, less those of the lock itself.
  std::vector<std::string> frames;
};

// `report` is what follows "Found one Java-level deadlock:" in HotSpot's thread dump, or in the
// result of the agent's check.
Deadlock ParseDeadlock(std::string_view report);

}  // namespace jfrview
