// Unicode text. Strings are UTF-8 throughout, and valid once they have left the parser.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace jfrview {

inline std::span<const uint8_t> AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

inline std::span<uint8_t> AsWritableBytes(std::string& text) {
  return {reinterpret_cast<uint8_t*>(text.data()), text.size()};
}

inline std::string_view AsChars(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool IsAscii(std::string_view text);
// ASCII without control characters, which is printable as it is.
bool IsPlainText(std::string_view text);

// Collects UTF-16 units or whole code points as UTF-8. Joins surrogate pairs; a lone surrogate
// becomes U+FFFD.
class Utf8Builder {
 public:
  void Add(char32_t code);
  std::string Finish() &&;

 private:
  void Encode(char32_t code);

  std::string text_;
  char32_t high_surrogate_ = 0;
};

// Valid UTF-8 from any bytes. Understands the JVM's modified UTF-8; the rest becomes U+FFFD.
std::string RepairUtf8(std::string_view bytes);

std::u16string ToUtf16(std::string_view text);

// Text that is safe on one line of a terminal: tabs and line ends become spaces, and other control
// characters, those that reorder text included, become escapes such as \u001B.
std::string Printable(std::string_view text);

// The same, but line feeds stay.
std::string PrintableLines(std::string_view text);

// The same, but tabs stay too.
std::string PrintableBlock(std::string_view text);

// Takes one character off `bytes`, which is not empty. Lets through what modified UTF-8 adds:
// surrogates and C0 80.
char32_t TakeCharacter(std::string_view& bytes);

// The length in UTF-16 units, by which the JDK lays out its tables.
size_t TextWidth(std::string_view text);
// The longest start, or end, of `text` whose width is at most `width`.
std::string_view Head(std::string_view text, size_t width);
std::string_view Tail(std::string_view text, size_t width);

// One word for a shell that means `text`, in quotes if it needs them.
std::string ShellWord(std::string_view text);

}  // namespace jfrview
