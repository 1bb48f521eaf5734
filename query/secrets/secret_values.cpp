#include "query/secrets/secret_values.h"

#include <absl/strings/ascii.h>

namespace jfrview {
namespace {

// With the backslashes of up to three layers of JSON.
std::string_view QuoteAt(std::string_view text, size_t at) {
  const std::string_view start = text.substr(at, 8);
  const size_t quote = start.find_first_not_of('\\');
  const bool is_quote = quote < start.size() && (start[quote] == '"' || start[0] == '\'');
  return start.substr(0, is_quote ? quote + 1 : 0);
}

// The first place at which `is_end` holds, other than within the quotes of a name="value".
template <typename IsEnd>
size_t EndOutsideQuotes(std::string_view text, size_t from, IsEnd is_end) {
  for (size_t at = from; at < text.size(); ++at) {
    if (is_end(at)) return at;
    // A quote that no value follows closes one that ends with '=', as Base64 does.
    if (text[at] == '=' && at + 2 < text.size() && IsOneOf(text[at + 1], "\"'") &&
        !IsOneOf(text[at + 2], kWhiteSpace))
      at = Quoted(text, at + 1).end;
  }
  return text.size();
}

}  // namespace

size_t FindOrEnd(std::string_view text, std::string_view characters, size_t from) {
  while (from < text.size() && !IsOneOf(text[from], characters)) ++from;
  return from;
}

size_t SkipBlanks(std::string_view text, size_t from) {
  while (from < text.size() && (text[from] == ' ' || text[from] == '\t')) ++from;
  return from;
}

bool IsQuoteAt(std::string_view text, size_t at) { return !QuoteAt(text, at).empty(); }

Stretch Quoted(std::string_view text, size_t at) {
  const std::string_view quote = QuoteAt(text, at);
  const size_t begin = at + quote.size();
  size_t end = text.find(quote, begin);
  while (end != std::string_view::npos) {
    // SQL and YAML escape a quote by doubling it.
    const bool is_doubled = text.substr(end).starts_with("''") && quote == "'";
    if (!is_doubled && text[end - 1] != '\\') break;
    end = text.find(quote, end + (is_doubled ? 2 : 1));
  }
  return {begin, std::min(end, text.size())};
}

Stretch WordOrQuoted(std::string_view text, size_t at) {
  return IsQuoteAt(text, at) ? Quoted(text, at) : Stretch{at, FindOrEnd(text, kWhiteSpace, at)};
}

size_t EndOfBrackets(std::string_view text, size_t at) {
  for (size_t depth = 0; at < text.size(); ++at) {
    if (text[at] == '"' && text[at - 1] != '\\') {
      at = Quoted(text, at).end;
    } else if (IsOneOf(text[at], "[{")) {
      ++depth;
    } else if (IsOneOf(text[at], "]}") && --depth == 0) {
      return at + 1;
    }
  }
  return text.size();
}

size_t EndOfOption(std::string_view text, size_t from) {
  return EndOutsideQuotes(text, from, [&](size_t at) { return text.substr(at).starts_with(" -"); });
}

size_t EndOfHeader(std::string_view text, size_t from) {
  return EndOutsideQuotes(text, from, [&](size_t at) {
    // A quote within a word is part of the value.
    return IsOneOf(text[at], "\r\n") ||
           (IsOneOf(text[at], "\"'") &&
            (at + 1 == text.size() || !absl::ascii_isalnum(text[at + 1])));
  });
}

size_t EndInConnectionString(std::string_view text, size_t from) {
  constexpr size_t kLongest = 200;
  const std::string_view near = text.substr(0, from + kLongest);
  for (size_t at = from; (at = FindOrEnd(near, ";\r\n", at)) < near.size() && near[at] == ';';) {
    // A semicolon that no setting follows is part of the password.
    const size_t next = FindOrEnd(near, "=;\r\n", ++at);
    if (at == text.size() || (next < near.size() && near[next] == '=')) return at - 1;
  }
  return FindOrEnd(text, kWhiteSpace, from);
}

size_t EndOfIndented(std::string_view text, size_t from, size_t indent) {
  size_t end = FindOrEnd(text, "\n", from);
  while (end < text.size() && SkipBlanks(text, end + 1) - (end + 1) > indent)
    end = FindOrEnd(text, "\n", end + 1);
  return text[end - 1] == '\r' ? end - 1 : end;
}

}  // namespace jfrview
