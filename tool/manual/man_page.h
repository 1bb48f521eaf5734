#pragma once

#include <string>

namespace jfrview {

// jfrview(1), in roff.
std::string ManPage();

}  // namespace jfrview
