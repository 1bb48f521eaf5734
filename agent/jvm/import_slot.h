#pragma once

#include <string_view>

#include "base/status.h"

namespace jfrview {

// Makes the loaded library that contains `address_in_library` call `replacement` instead of the
// function that it imports as `symbol`. No other library is affected. This is the only way in
// which the agent changes the JVM's memory.
Status RedirectImport(const void* address_in_library, std::string_view symbol, void* replacement);

}  // namespace jfrview
