// The six encodings of a string in a chunk.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "parser/format/byte_reader.h"

namespace jfrview {

// The first byte of a string. Of a null and of an empty one it is the whole.
enum StringTag : uint8_t {
  kNullString,
  kEmptyString,
  kPooledString,
  kUtf8String,
  kUtf16String,
  kLatin1String,
};

// A reference into the constant pool of java.lang.String.
struct StringKey {
  uint64_t key;
};

// Null, valid UTF-8, or a key.
using StoredString = std::variant<std::monostate, std::string, StringKey>;

// The reader fails on an unknown encoding.
StoredString ReadString(ByteReader& in);
ByteReader AfterString(ByteReader in);

// Set if the string at `in` is all ASCII, and so needs no copy.
std::optional<std::string_view> AsciiString(ByteReader in);

// False unless the string at `in` is a StringKey.
bool ReadKeyOfString(ByteReader in, uint64_t& key);

}  // namespace jfrview
