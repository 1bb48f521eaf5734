#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace jfrview {

// A path in an option, where no shell may have seen it. A leading ~ becomes the home directory.
// What else only a shell can expand is a UsageError.
StatusOr<std::string> ParsePathOption(std::string_view text);

}  // namespace jfrview
