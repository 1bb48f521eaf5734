#pragma once

#include <string>

namespace jfrview {

// At the fastest level. `bytes` is under 4 GB.
std::string Gzipped(std::string bytes);

}  // namespace jfrview
