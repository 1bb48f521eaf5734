#include "query/sql/source_text.h"

#include <algorithm>

#include "base/text.h"

namespace jfrview {

Status SourceText::ErrorAt(size_t offset, std::string_view message) const {
  constexpr size_t kContext = 70;
  const std::string_view before = std::string_view(text).substr(0, offset);
  const std::string_view after = std::string_view(text).substr(before.size());
  const std::string left = Printable(before.substr(before.rfind('\n') + 1));
  const std::string right = Printable(after.substr(0, after.find_first_of("\r\n")));
  const std::string_view shown = Tail(left, kContext);
  return UsageError("{}, {}:{}: {}\n  {}{}\n  {}^", name,
                    std::count(before.begin(), before.end(), '\n') + 1, TextWidth(left) + 1,
                    Printable(message), shown, Head(right, kContext),
                    std::string(TextWidth(shown), ' '));
}

}  // namespace jfrview
