#include "base/text.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace jfrview {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

// The UTF-16 units that start at this byte.
size_t UnitsAt(char byte) {
  if (IsContinuation(byte)) return 0;
  return static_cast<uint8_t>(byte) >= 0xF0 ? 2 : 1;
}

bool IsControl(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string PrintableExcept(std::string_view kept, std::string_view text) {
  std::string printable;
  for (size_t end = 0; (end = text.find_first_of(kept)) != std::string_view::npos;) {
    printable.append(Printable(text.substr(0, end))).push_back(text[end]);
    text.remove_prefix(end + 1);
  }
  return printable + Printable(text);
}

}  // namespace

char32_t TakeCharacter(std::string_view& bytes) {
  const auto lead = static_cast<uint8_t>(bytes.front());
  bytes.remove_prefix(1);
  if (lead < 0x80) return lead;
  const int length = std::countl_one(lead);
  if (length < 2 || length > 4) return kReplacement;
  char32_t code = lead & (0x7F >> length);
  for (int i = 1; i < length; ++i) {
    if (bytes.empty() || !IsContinuation(bytes.front())) return kReplacement;
    code = code << 6 | (bytes.front() & 0x3F);
    bytes.remove_prefix(1);
  }
  constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool overlong = code < kSmallest[length] && (length != 2 || code != 0);
  return overlong ? kReplacement : code;
}

bool IsAscii(std::string_view text) {
  uint64_t all = 0;
  for (uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    all |= word;
  }
  for (const char byte : text) all |= static_cast<uint8_t>(byte);
  return (all & 0x8080808080808080) == 0;
}

void Utf8Builder::Add(char32_t code) {
  const bool low = code >= 0xDC00 && code < 0xE000;
  if (const char32_t high = std::exchange(high_surrogate_, 0); high != 0) {
    Encode(low ? 0x10000 + ((high - 0xD800) << 10) + (code - 0xDC00) : kReplacement);
    if (low) return;
  }
  if (code >= 0xD800 && code < 0xDC00) {
    high_surrogate_ = code;
  } else {
    Encode(low || code > 0x10FFFF ? kReplacement : code);
  }
}

void Utf8Builder::Encode(char32_t code) {
  if (code < 0x80) {
    text_ += static_cast<char>(code);
    return;
  }
  const int continuations = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text_ += static_cast<char>(0xFF80 >> continuations | code >> (6 * continuations));
  for (int shift = 6 * (continuations - 1); shift >= 0; shift -= 6) {
    text_ += static_cast<char>(0x80 | (code >> shift & 0x3F));
  }
}

std::string Utf8Builder::Finish() && {
  if (high_surrogate_ != 0) Encode(kReplacement);
  return std::move(text_);
}

std::string RepairUtf8(std::string_view bytes) {
  if (IsAscii(bytes)) return std::string(bytes);
  Utf8Builder builder;
  while (!bytes.empty()) builder.Add(TakeCharacter(bytes));
  return std::move(builder).Finish();
}

std::u16string ToUtf16(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    const char32_t code = TakeCharacter(text);
    if (code > 0xFFFF) units += static_cast<char16_t>(0xD800 + ((code - 0x10000) >> 10));
    units += static_cast<char16_t>(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
  }
  return units;
}

bool IsPlainText(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; });
}

std::string Printable(std::string_view text) {
  if (IsPlainText(text)) return std::string(text);
  Utf8Builder builder;
  while (!text.empty()) {
    const char32_t code = TakeCharacter(text);
    if (code == '\t' || code == '\n' || code == '\r') {
      builder.Add(' ');
    } else if (IsControl(code)) {
      for (const char c : fmt::format("\\u{:04X}", static_cast<uint32_t>(code))) builder.Add(c);
    } else {
      builder.Add(code);
    }
  }
  return std::move(builder).Finish();
}

std::string PrintableLines(std::string_view text) { return PrintableExcept("\n", text); }
std::string PrintableBlock(std::string_view text) { return PrintableExcept("\t\n", text); }

size_t TextWidth(std::string_view text) {
  if (IsAscii(text)) return text.size();
  size_t width = 0;
  for (const char byte : text) width += UnitsAt(byte);
  return width;
}

std::string_view Head(std::string_view text, size_t width) {
  size_t end = 0;
  for (; end < text.size() && UnitsAt(text[end]) <= width; ++end) width -= UnitsAt(text[end]);
  return text.substr(0, end);
}

std::string_view Tail(std::string_view text, size_t width) {
  size_t start = text.size();
  for (size_t at = text.size(); at > 0 && UnitsAt(text[at - 1]) <= width; --at) {
    width -= UnitsAt(text[at - 1]);
    if (!IsContinuation(text[at - 1])) start = at - 1;
  }
  return text.substr(start);
}

std::string ShellWord(std::string_view text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("+,-./:=@_", c);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return "'" + absl::StrReplaceAll(text, {{"'", "'\\''"}}) + "'";
}

}  // namespace jfrview
