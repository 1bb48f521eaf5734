#pragma once

#include <string>
#include <vector>

namespace jfrview {

// The disk repositories that this process writes to, found by the descriptor that HotSpot holds on
// the open chunk. Needs nothing from the JVM itself.
std::vector<std::string> FindOwnRepositories();

}  // namespace jfrview
