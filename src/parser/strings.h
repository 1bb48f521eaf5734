// The six encodings of a string in a chunk.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include <optional>
#include "parser/byte_reader.h"

namespace jfrview {

// A reference into the constant pool of java.lang.String.
struct StringKey {
  uint64_t key;
};

// Null, valid UTF-8, or a key.
using StoredString = std::variant<std::monostate, std::string, StringKey>;

// Both make `in` fail on an unknown encoding.
StoredString ReadString(ByteReader& in);
void SkipString(ByteReader& in);

// Set if the string at `in` is a StringKey.
std::optional<uint64_t> KeyOfString(ByteReader in);

}  // namespace jfrview
