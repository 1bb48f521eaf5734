#pragma once

#include <string>

#include "base/status.h"
#include "query/lexer.h"
#include "query/syntax.h"

namespace jfrview {

// Parses one SELECT, and leaves `tokens` at what follows it.
StatusOr<Select> ParseSelect(Tokens& tokens);

// Parses a text that is one SELECT and nothing else.
StatusOr<Select> ParseQuery(std::string text);

}  // namespace jfrview
