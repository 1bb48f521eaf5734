#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/status.h"

namespace jfrview {

// SQL text, and where it came from. Tokens and syntax hold offsets into it.
struct SourceText {
  // For messages: "query", or a file's name.
  std::string name;
  std::string text;

  // A UsageError with the line and column, the line itself, and a caret under `offset`.
  Status ErrorAt(size_t offset, std::string_view message) const;
};

}  // namespace jfrview
