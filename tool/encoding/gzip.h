#pragma once

#include <string>

namespace jfrview {

// `bytes` is under 4 GB. The level goes from 1, the fastest, to 9.
std::string Gzipped(std::string bytes, int level = 1);

}  // namespace jfrview
