#include "query/sql/lexer.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "base/text.h"

namespace jfrview {
namespace {

bool IsNameCharacter(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; }

size_t SkipSpaceAndComments(std::string_view text, size_t at) {
  while (at < text.size()) {
    if (absl::ascii_isspace(text[at])) {
      ++at;
    } else if (text.substr(at).starts_with("\u00A0")) {  // Comes with text pasted from a page.
      at += 2;
    } else if (text.substr(at).starts_with("--")) {
      at = std::min(text.find_first_of("\r\n", at), text.size());
    } else {
      break;
    }
  }
  return at;
}

// A quote inside is written twice.
StatusOr<Token> ReadQuoted(const SourceText& source, size_t begin) {
  const std::string& text = source.text;
  const char quote = text[begin];
  Token token{quote == '\'' ? Token::Kind::kString : Token::Kind::kQuotedName, "", begin, 0};
  for (size_t at = begin + 1; at < text.size(); ++at) {
    if (text[at] == quote && text[at + 1] == quote) {
      ++at;
    } else if (text[at] == quote) {
      token.end = at + 1;
      token.text = RepairUtf8(token.text);
      return token;
    }
    token.text += text[at];
  }
  return source.ErrorAt(begin, "this quote is never closed");
}

StatusOr<Token> ReadToken(const SourceText& source, size_t begin) {
  const std::string_view rest = std::string_view(source.text).substr(begin);
  const auto token = [&](Token::Kind kind, size_t length) {
    return Token{kind, std::string(rest.substr(0, length)), begin, begin + length};
  };
  if (rest.front() == '\'' || rest.front() == '"') return ReadQuoted(source, begin);
  if (IsNameCharacter(rest.front())) {
    const bool number = absl::ascii_isdigit(rest.front());
    size_t length = 1;
    while (length < rest.size() &&
           (IsNameCharacter(rest[length]) || (number && rest[length] == '.'))) {
      ++length;
    }
    return token(number ? Token::Kind::kNumber : Token::Kind::kWord, length);
  }
  for (const std::string_view symbol : {"<=", ">=", "<>", "!=", "=", "<", ">", "(", ")", ",", ".",
                                        "*", "-", "+", "/", "%", "||", "|", ";"}) {
    if (rest.starts_with(symbol)) return token(Token::Kind::kSymbol, symbol.size());
  }
  return source.ErrorAt(begin,
                        fmt::format("'{}' has no meaning here. Text goes in straight single quotes",
                                    Head(RepairUtf8(rest.substr(0, 4)), 1)));
}

}  // namespace

StatusOr<Tokens> Tokens::Of(std::shared_ptr<const SourceText> source) {
  Tokens tokens;
  const std::string& text = source->text;
  for (size_t at = SkipSpaceAndComments(text, 0); at < text.size();) {
    ASSIGN_OR_RETURN(Token token, ReadToken(*source, at));
    at = SkipSpaceAndComments(text, token.end);
    tokens.tokens_.push_back(std::move(token));
  }
  const size_t end = tokens.tokens_.empty() ? 0 : tokens.tokens_.back().end;
  tokens.tokens_.push_back({Token::Kind::kEnd, "", end, end});
  tokens.source_ = std::move(source);
  return tokens;
}

const Token& Tokens::Peek(size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::Next() {
  const Token& token = Peek();
  if (token.kind != Token::Kind::kEnd) ++next_;
  return token;
}

bool Tokens::At(std::string_view text, size_t ahead) const {
  const Token& token = Peek(ahead);
  return (token.kind == Token::Kind::kWord || token.kind == Token::Kind::kSymbol) &&
         token.text.size() == text.size() && absl::EqualsIgnoreCase(token.text, text);
}

bool Tokens::Take(std::string_view text) {
  if (!At(text)) return false;
  Next();
  return true;
}

Status Tokens::Expect(std::string_view text) {
  if (Take(text)) return OkStatus();
  return Expected(IsNameCharacter(text.front()) ? std::string(text) : fmt::format("'{}'", text));
}

StatusOr<std::string> Tokens::ExpectString(std::string_view what) {
  if (Peek().kind != Token::Kind::kString)
    return Expected(fmt::format("{} in single quotes", what));
  return Next().text;
}

Status Tokens::Expected(std::string_view what) const {
  const Token& token = Peek();
  const std::string found =
      token.kind == Token::Kind::kEnd ? "the end" : fmt::format("'{}'", Head(token.text, 40));
  return source_->ErrorAt(token.begin, fmt::format("expected {}, found {}", what, found));
}

}  // namespace jfrview
