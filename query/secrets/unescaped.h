#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace jfrview {

inline constexpr std::string_view kEscapeSigns = "%&\\";

// A text without one layer of the escapes that URLs, XML and JSON have for ASCII.
class Unescaped {
 public:
  explicit Unescaped(std::string_view source);

  bool differs() const { return !shifts_.empty(); }
  // Only if it differs.
  std::string_view text() const { return text_; }
  size_t PlaceInSource(size_t place) const;

 private:
  // From `place` on, the source is `ahead` by so much.
  struct Shift {
    size_t place = 0;
    size_t ahead = 0;
  };

  std::string text_;
  std::vector<Shift> shifts_;
};

}  // namespace jfrview
