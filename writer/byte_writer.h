// The reverse of parser/byte_reader.h and parser/strings.h.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "parser/format/strings.h"

namespace jfrview {

inline void AppendVarint(uint64_t number, std::string& out) {
  for (int bytes = 1; number >= 0x80 && bytes < 9; ++bytes, number >>= 7)
    out += static_cast<char>(number | 0x80);
  out += static_cast<char>(number);
}

inline void AppendBigEndian(uint64_t number, size_t width, std::string& out) {
  while (width-- > 0) out += static_cast<char>(number >> 8 * width);
}

// `text` is valid UTF-8.
inline void AppendString(std::string_view text, std::string& out) {
  out += static_cast<char>(text.empty() ? kEmptyString : kUtf8String);
  if (text.empty()) return;
  AppendVarint(text.size(), out);
  out += text;
}

// What precedes a record's payload. The size counts itself.
inline void AppendRecordPrefix(uint64_t type_id, uint64_t payload_size, std::string& out) {
  const auto length_of = [](uint64_t number) {
    return std::min<uint64_t>((std::bit_width(number | 1) + 6) / 7, 9);
  };
  const uint64_t rest = length_of(type_id) + payload_size;
  AppendVarint(rest + length_of(rest + length_of(rest)), out);
  AppendVarint(type_id, out);
}

}  // namespace jfrview
