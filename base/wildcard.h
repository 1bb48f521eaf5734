// Patterns over whole UTF-8 texts. Both take time in proportion to the product of the two lengths
// at worst.
#pragma once

#include <string_view>

namespace jfrview {

// `*` is any text and `?` any character.
bool MatchesGlob(std::string_view text, std::string_view pattern);

// SQL's LIKE: `%` is any text and `_` any character, and ASCII letters match in either case.
bool MatchesLike(std::string_view text, std::string_view pattern);

}  // namespace jfrview
