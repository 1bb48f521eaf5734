#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "query/sql/lexer.h"
#include "query/sql/syntax.h"

namespace jfrview {

// Parses one expression, and leaves `tokens` at what follows it.
StatusOr<Term> ParseTerm(Tokens& tokens);

// A word that is not reserved, or any text in double quotes. `what` is for the error.
StatusOr<std::string> ParseName(Tokens& tokens, std::string_view what);
StatusOr<std::vector<std::string>> ParseDottedName(Tokens& tokens, std::string_view what);

}  // namespace jfrview
