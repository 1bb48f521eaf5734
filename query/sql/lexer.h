#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "query/sql/source_text.h"

namespace jfrview {

struct Token {
  enum class Kind : uint8_t { kWord, kQuotedName, kString, kNumber, kSymbol, kEnd };
  Kind kind;
  // Without quotes. A number includes its unit.
  std::string text;
  size_t begin;
  size_t end;
};

// The tokens of a text, with a position among them. The parsers of queries and view files share it.
class Tokens {
 public:
  static StatusOr<Tokens> Of(std::shared_ptr<const SourceText> source);

  const std::shared_ptr<const SourceText>& source() const { return source_; }

  // Past the last token, both give one of kind kEnd.
  const Token& Peek(size_t ahead = 0) const;
  const Token& Next();
  // Where the token before the next one ends.
  size_t consumed_to() const { return next_ == 0 ? 0 : tokens_[next_ - 1].end; }

  // `text` is a keyword, in any case, or a symbol.
  bool At(std::string_view text, size_t ahead = 0) const;
  bool Take(std::string_view text);
  Status Expect(std::string_view text);
  StatusOr<std::string> ExpectString(std::string_view what);

  // An error at the next token: "expected WHAT, found ...".
  Status Expected(std::string_view what) const;

 private:
  std::shared_ptr<const SourceText> source_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace jfrview
