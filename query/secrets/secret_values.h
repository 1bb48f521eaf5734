// Where a value ends. One that is never closed goes to the end of the text, which may have been
// cut.
#pragma once

#include <algorithm>
#include <string_view>

#include "query/secrets/secrets.h"

namespace jfrview {

inline constexpr std::string_view kWhiteSpace = " \t\r\n";

inline bool IsOneOf(char c, std::string_view characters) {
  return std::ranges::any_of(characters, [c](char one) { return one == c; });
}

size_t FindOrEnd(std::string_view text, std::string_view characters, size_t from);
size_t SkipBlanks(std::string_view text, size_t from);

// The quote may be escaped, as in JSON within JSON.
bool IsQuoteAt(std::string_view text, size_t at);
// The text between the quotes that open at `at`.
Stretch Quoted(std::string_view text, size_t at);
Stretch WordOrQuoted(std::string_view text, size_t at);

// Past the bracket that closes the one at `at`.
size_t EndOfBrackets(std::string_view text, size_t at);
// The next option. The JVM joins its arguments with spaces, so a value may go on until there.
size_t EndOfOption(std::string_view text, size_t from);
// The end of the line, or of the quotes that the header stands in.
size_t EndOfHeader(std::string_view text, size_t from);
// In "a=1;b=2", where a value can have spaces.
size_t EndInConnectionString(std::string_view text, size_t from);
// The end of the line at `from`, and of those after it that are indented by more than `indent`.
size_t EndOfIndented(std::string_view text, size_t from, size_t indent);

}  // namespace jfrview
